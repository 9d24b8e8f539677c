#pragma once

#include <functional>

#include "denoise/tuning.h"
#include "device/device.h"
#include "image/image.h"

namespace angara::engine {

struct RegressionOptions {
    /// Adds the prefiltered features, their variances and the chosen bandwidths as layers.
    bool debug_layers = false;
    /// The side of a tile without its margin; 0 chooses by the device's memory. It never changes a pixel.
    int tile_size = 0;
    gpu::DenoiseTuning tuning = default_denoise_tuning();
    /// Is called if the device's other buffers stand in the way.
    std::function<void()> make_room;
};

/// `denoise_image`, with the regression as the colour's filter.
void denoise_by_regression(Image& image, Device& device, const RegressionOptions& options = {});

} // namespace angara::engine
