// What both denoisers do around their filter of the colour.
#pragma once

#include <functional>

#include "denoise/channels.h"

namespace angara::engine {

/// Returns the colour without its noise. The input's alpha is the denoised coverage, without any shadow.
using ColorFilter = std::function<ColorPlanes(const DenoiseInput&, const Grid&)>;

/// Denoises the colour, alpha, a caught shadow, the light passes and what shows through glass, in an image that has the
/// AOV "denoise". The originals stay as noisy.R and so on. Where it throws, the image is as it was.
void denoise_image(Image& image, const ColorFilter& filter);

} // namespace angara::engine
