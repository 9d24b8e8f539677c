#pragma once

#include "angara/renderer.h"

namespace angara {

struct DenoiseOptions {
    Denoiser denoiser = Denoiser::regression;
    /// As `RenderSettings::denoise_debug`.
    bool debug = false;
    /// Only the regression needs a device.
    RendererOptions renderer;
};

/// Throws an input error for an image that was rendered without the AOV "denoise".
Image denoised(const Image& image, const DenoiseOptions& options = {});

} // namespace angara
