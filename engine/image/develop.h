#pragma once

#include <array>

#include "image/bitmap.h"
#include "image/output.h"

namespace angara::engine {

/// From premultiplied linear values to 8-bit sRGB with straight alpha. `gain` stands for the options' exposure.
std::array<std::byte, 4> develop_pixel(const vec4& linear, float gain, const OutputOptions& options);

/// The picture as 8-bit sRGB. It has straight alpha where it has neither a background nor full coverage, or on request.
Bitmap develop(const Image& image, const OutputOptions& options, bool always_alpha = false);

} // namespace angara::engine
