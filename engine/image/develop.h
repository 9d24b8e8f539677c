#pragma once

#include "image/bitmap.h"
#include "image/output.h"

namespace angara::engine {

/// The picture as 8-bit sRGB. It has straight alpha where it has neither a background nor full coverage, or on request.
Bitmap develop(const Image& image, const OutputOptions& options, bool always_alpha = false);

} // namespace angara::engine
