#pragma once

#include "base/math.h"

namespace angara::engine {

/// The radiance that a unit of length of Blender's Principled Volume adds by its temperature.
dvec3 blackbody_emission(double kelvin, double intensity);

} // namespace angara::engine
