#pragma once

#include "image/image.h"

namespace angara::engine {

/// Throws an input error that says how to get Open Image Denoise 2, unless it can be loaded: from the file that
/// ANGARA_OIDN_LIBRARY names, or else from the system's library path or the active conda environment.
void check_oidn();

/// As `denoise_by_regression`, but by Open Image Denoise, on the device that it chooses.
void denoise_with_oidn(Image& image);

} // namespace angara::engine
