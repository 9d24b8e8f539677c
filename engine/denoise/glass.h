#pragma once

#include "denoise/alpha.h"

namespace angara::engine {

/// The channels of image/see_through.h, for `set_denoised`. The light stays a part of `color`, the share a part of the
/// coverage, and the shadow a part of the share. An image without clear glass needs none.
std::vector<Channel> denoised_see_through(const Image& image, const ColorPlanes& color, const PixelCoverage& coverage,
                                          int samples);

} // namespace angara::engine
