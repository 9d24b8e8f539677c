#pragma once

#include "denoise/channels.h"

namespace angara::engine {

/// The image's light passes and light groups, for `set_denoised`. Those that add up to the noisy colour then add up to
/// `color`.
std::vector<Channel> denoised_light_passes(const Image& image, const ColorPlanes& color, int samples);

} // namespace angara::engine
