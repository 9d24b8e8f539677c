#pragma once

#include <array>

#include "image/bitmap.h"
#include "image/output.h"

namespace angara::engine {

using DevelopedRun = std::array<std::array<std::byte, 4>, ColorRun::size>;

/// From premultiplied linear values to 8-bit sRGB with straight alpha.
DevelopedRun develop_run(ColorRun colors, ColorRun::Values alpha, const OutputOptions& options);

/// The picture as 8-bit sRGB. It has straight alpha where it has neither a background nor full coverage, or on request.
Bitmap develop(const Image& image, const OutputOptions& options, bool always_alpha = false);

/// The same for a format without alpha: where there is no background, the picture lies on the backdrop.
Bitmap develop_opaque(const Image& image, OutputOptions options);

} // namespace angara::engine
