#pragma once

#include <functional>
#include <span>

#include "scene/scene.h"

namespace angara::engine {

/// None for an empty box.
std::vector<vec3> corners_of(const Bounds& box);

/// Calls `visit` for each object, with its transform to world space and finite points whose convex hull holds its
/// triangles: their vertices, or the corners of their box for a mesh that is placed too often to visit those.
void for_each_hull(const Scene& scene, const std::function<void(const dmat4&, std::span<const vec3>)>& visit);

/// A scene whose hull is that of these points, which are given from `origin`.
Scene scene_of_points(std::vector<vec3> points, const dvec3& origin);

} // namespace angara::engine
