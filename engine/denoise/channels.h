#pragma once

#include <array>
#include <string_view>

#include "image/image.h"
#include "shared/denoise.h"

namespace angara::engine {

/// An image's values for each gpu::CHANNEL_. They are valid until its channels change.
using DenoiseInput = std::array<const std::vector<float>*, gpu::CHANNEL_COUNT>;

/// The colour is the noisy one, also in an image that has been denoised. Throws an input error that says how to render
/// what is missing; `name` is for that.
DenoiseInput find_denoise_input(const Image& image, std::string_view name = "the image");

using ColorPlanes = std::array<std::vector<float>, 3>;

/// Makes `color` the image's R, G and B. The originals stay as noisy.R, noisy.G and noisy.B. A caught shadow is
/// denoised too.
void set_denoised_color(Image& image, ColorPlanes color);

/// Removes the channels of the AOV "denoise".
void remove_guides(Image& image);

} // namespace angara::engine
