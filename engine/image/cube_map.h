#pragma once

#include "image/bitmap.h"

namespace angara::engine {

/// Resamples OpenEXR's cube map, a column of six square faces of floats, as OpenEXR's latitude-longitude map. So the
/// two forms of one sky look alike. Throws an input error for another shape.
Bitmap unfold_cube_map(const Bitmap& cube);

} // namespace angara::engine
