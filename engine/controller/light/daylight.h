#pragma once

#include "controller/light/sky.h"

namespace angara::engine {

struct BakedDaylight {
    /// Float RGB, laid out like a Sky's map. The sun is not in it.
    Bitmap map;
    SkySun sun;
};

/// Integrates the light that a clear atmosphere scatters towards a viewer on the ground. Under a high sun, a white
/// matte surface has a radiance near 1.
BakedDaylight bake_daylight(const Daylight& daylight);

} // namespace angara::engine
