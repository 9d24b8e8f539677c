#pragma once

#include "controller/light/daylight.h"

namespace angara::engine {

/// Blender's physical sky as a map, and its sun, which gives no light where the disc is off or has set.
BakedDaylight bake_atmosphere(const Atmosphere& atmosphere);

/// Its daylight or its atmosphere, if it has either.
std::optional<BakedDaylight> bake_outdoor_sky(const Sky& sky);

} // namespace angara::engine
