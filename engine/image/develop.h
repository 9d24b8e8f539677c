#pragma once

#include <array>
#include <string>

#include "image/bitmap.h"
#include "image/output.h"

namespace angara::engine {

using DevelopedRun = std::array<std::array<std::byte, 4>, ColorRun::size>;

/// From premultiplied linear values to 8-bit sRGB with straight alpha. It knows no OpenColorIO.
DevelopedRun develop_run(ColorRun colors, ColorRun::Values alpha, const OutputOptions& options);

/// The picture as a display shows it, in the options' bit depth. It has straight alpha where it has neither a
/// background nor full coverage, or on request.
Bitmap develop(const Image& image, const OutputOptions& options, bool always_alpha = false);

/// The same in 8 bits, for a format without alpha: where there is no background, the picture lies on the backdrop.
Bitmap develop_opaque(const Image& image, OutputOptions options);

/// The PNG file of a picture that was developed with these options.
std::string encode_developed_png(const Bitmap& picture, const OutputOptions& options);

/// A black picture of the image's window, in the options' bit depth.
Bitmap blank_picture(const Image& image, int channels, const OutputOptions& options);

/// Rounds a pixel of such a picture to its samples. The values are from 0 to 1, and alpha is left out where it has
/// none.
void store_pixel(Bitmap& picture, std::size_t pixel, const vec4& values);

} // namespace angara::engine
