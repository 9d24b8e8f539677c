// Whether two images agree: IDs exactly, plain values within a tolerance, and noisy ones within their known noise.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "angara/compare.h"
#include "image/image.h"

namespace angara::engine {

/// In pixels. Noise is tested on the means of such squares.
inline constexpr int compare_block_size = 8;

struct PixelComparison {
    /// Image minus reference, in the channel that is furthest out for its limit.
    float difference = 0, limit = 0;
    bool in_failed_block = false;

    bool is_outlier() const;
};

struct LayerComparison {
    View layer;
    bool knows_noise = false;
    /// Over all channels. An ID's error is 0 or 1, and Cryptomatte's is the greatest in any ID's coverage.
    double mean_error = 0, mean_absolute_error = 0, rmse = 0, max_error = 0;
    /// Pixels past their limit, and those with a NaN or infinity that the other image lacks.
    std::size_t outliers = 0, not_finite = 0;
    /// In standard deviations: the error of the worst block's mean, and of the whole image's.
    double block_sigmas = 0, image_sigmas = 0;
    /// Empty where the layer agrees.
    std::vector<std::string> faults;
    std::vector<PixelComparison> pixels;
};

struct Comparison {
    /// Differences in size, channels or samples. The layers that both images have are still compared.
    std::vector<std::string> faults;
    std::vector<LayerComparison> layers;

    bool agrees() const;
};

struct ImagePair {
    Image image, reference;
    /// Else they are encoded for display.
    bool is_linear = true;
};

/// Reads any format of `decode_bitmap`. Integers become values from 0 to 1, still encoded, and a missing alpha is 1.
/// Throws an input error, also where one file is linear and the other is not.
ImagePair read_image_pair(const std::filesystem::path& image, const std::filesystem::path& reference);

/// Noise is known where either image comes from `RenderAverage`. Throws an input error for a layer in `options` that
/// neither image has.
Comparison compare_images(const Image& image, const Image& reference, const CompareOptions& options = {});

} // namespace angara::engine
