#pragma once

#include <span>
#include <vector>

#include "base/math.h"

namespace angara::engine {

struct Geometry;

/// Cuts a polygon of three or more corners, convex or not, into triangles with its winding. They index `corners`.
/// Throws an input error for a concave one past the limit on corners.
std::vector<uvec3> triangulate(std::span<const vec3> corners);

/// Frees `Geometry::polygon_triangles` where every polygon is a triangle.
void drop_trivial_polygons(Geometry& geometry);

} // namespace angara::engine
