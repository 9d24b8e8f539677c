// The glow of Blender's Principled Volume by its temperature.
#pragma once

#include <vector>

#include "base/math.h"

namespace angara::engine {

/// As kernels/shared/volume.h describes them.
const std::vector<vec4>& blackbody_colors();

/// The radiance that a unit of length adds, as kernels/volume/principled.cl computes it.
dvec3 blackbody_emission(double kelvin, double intensity);

} // namespace angara::engine
