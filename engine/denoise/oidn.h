#pragma once

#include <string_view>

#include "base/log.h"
#include "image/image.h"

namespace angara::engine {

/// Throws an input error that says how to get Open Image Denoise 2, unless it can be loaded: from the file that
/// ANGARA_OIDN_LIBRARY names, or else from the system's library path or the active conda environment.
void check_oidn();

/// As `denoise_by_regression`, but by Open Image Denoise. `devices` is as for `select_devices`. With "auto" it
/// chooses its own device; otherwise it gets the strongest of the chosen GPUs that it supports, or else the CPU.
void denoise_with_oidn(Image& image, std::string_view devices, const Log& log);

} // namespace angara::engine
