// How the channels of an image fall into layers, and how a reference keeps their noise.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "image/image.h"

namespace angara::engine {

/// Before a channel's name, or a Cryptomatte layer's: its standard deviation from one render to the next.
inline constexpr std::string_view noise_prefix = "noise:";

/// The header's count of the renders that an image is the mean of.
inline constexpr const char* renders_attribute = "angara.renders";

/// By the channels' names: "color" for R, G and B, "alpha", "depth" for Z, "CryptoObject" for all its ranks, and else
/// what stands before the last dot. Noise is left out.
std::vector<View> layers_of(const Image& image);

/// From an ID to its share of a pixel.
using Coverage = std::map<float, double>;

/// A layer's channels in an image that has them all.
class LayerValues {
public:
    LayerValues(const Image& image, const View& layer);

    float at(std::size_t channel, std::size_t pixel) const { return channels_[channel]->values[pixel]; }
    /// Of a Cryptomatte layer, where the order of the ranks means nothing.
    Coverage coverage(std::size_t pixel) const;

private:
    std::vector<const Channel*> channels_;
};

/// The greatest difference in any one ID's share.
double coverage_distance(Coverage a, const Coverage& b);

/// Why the pixels of two images cannot be paired; empty where they can.
std::string window_mismatch(const Image& image, const Image& reference);

/// A whole number in the header, or `otherwise`.
int integer_attribute(const Image& image, const std::string& name, int otherwise);

} // namespace angara::engine
