// Whether two images agree: IDs exactly, plain values within a tolerance, and noisy ones within their known noise.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "angara/log.h"

namespace angara {

struct CompareOptions {
    /// A value may be off by absolute + relative * |reference|, besides its noise. The latter covers half floats.
    double absolute = 1e-4, relative = 1e-3;
    /// The share of a layer's pixels that may be off by more. Without it: none, or 0.5% of a layer with known noise.
    std::optional<double> outliers;
    /// How many standard deviations a pixel, a block or the whole image may be off.
    double sigmas = 6;
    /// How much more variance than the reference's renders the image may have.
    double variance_factor = 1.5;
    /// Judges by this alone, except for IDs.
    std::optional<double> max_rmse;
    /// Empty for all.
    std::vector<std::string> layers;
};

/// What a comparison writes besides its report.
struct ComparisonFiles {
    /// Image minus reference in .exr or .pfm; a picture of the worst layer in .png or .jpg.
    std::optional<std::filesystem::path> difference;
    /// HTML with each layer's expected and actual picture, and their difference.
    std::optional<std::filesystem::path> page;
    /// Is warned of a file that could not be made.
    LogCallback log;
};

struct ComparisonReport {
    bool agrees = false;
    /// The layers' figures and the faults: as a table for people, and as JSON.
    std::string text, json;
};

/// Reads EXR, PFM, PNG and JPEG. Noise is known where either file comes from `average_renders`. Throws an input or an
/// output error.
ComparisonReport compare_image_files(const std::filesystem::path& image, const std::filesystem::path& reference,
                                     const CompareOptions& options = {}, const ComparisonFiles& files = {});

/// Writes a reference as EXR: the mean of renders that differ only in their seeds, with the noise of one such render.
void average_renders(const std::vector<std::filesystem::path>& renders, const std::filesystem::path& output);

} // namespace angara
