#pragma once

#include <array>
#include <string_view>

#include "denoise/plane.h"
#include "image/image.h"
#include "shared/denoise.h"

namespace angara::engine {

/// The header's samples per pixel. They tell how noisy alpha and the light passes can be.
inline constexpr const char* samples_attribute = "angara.samples";

/// An image's values for each gpu::CHANNEL_. They are valid until its channels change.
using DenoiseInput = std::array<const Plane<float>*, gpu::CHANNEL_COUNT>;

/// The values are the noisy ones, also in an image that has been denoised. Throws an input error that says how to
/// render what is missing; `name` is for that.
DenoiseInput find_denoise_input(const Image& image, std::string_view name = "the image");

using ColorPlanes = std::array<Plane<float>, 3>;

/// Of the three channels from `first` on.
inline vec3 color_at(const DenoiseInput& input, int first, std::size_t pixel) {
    return {(*input[first])[pixel], (*input[first + 1])[pixel], (*input[first + 2])[pixel]};
}

/// The mean of both halves of a guide with three channels.
inline vec3 guide_at(const DenoiseInput& input, int guide, std::size_t pixel) {
    const int first = gpu::CHANNEL_GUIDES + guide;
    return 0.5f * (color_at(input, first, pixel) + color_at(input, first + gpu::GUIDE_CHANNELS, pixel));
}

/// Where a denoised image keeps a channel's original.
std::string noisy_name(std::string_view name);

/// A channel as it was rendered, or null.
const Plane<float>* find_noisy(const Image& image, std::string_view name);

/// `LAYER.R`, `.G` and `.B` as they were rendered, with 0 for what is not finite. Empty unless the image has all three.
Plane<vec3> noisy_layer(const Image& image, const std::string& layer);

/// Appends `LAYER.R`, `.G` and `.B`.
void add_layer(std::vector<Channel>& channels, const std::string& layer, const Plane<vec3>& colors);

/// Replaces the image's channels of those names and keeps their originals. A channel that the image lacks is added.
void set_denoised(Image& image, std::vector<Channel> channels);

/// Removes the channels of the AOV "denoise".
void remove_guides(Image& image);

} // namespace angara::engine
