#pragma once

#include <span>
#include <vector>

#include "base/math.h"

namespace angara::engine {

/// Cuts a polygon of three or more corners, convex or not, into triangles with its winding. They index `corners`.
/// Throws an input error for a concave one past the limit on corners.
std::vector<uvec3> triangulate(std::span<const vec3> corners);

} // namespace angara::engine
