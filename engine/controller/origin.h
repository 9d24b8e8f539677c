// Floats are too coarse far from the origin: a million metres out, they are 6 cm apart. Such a scene is moved.
#pragma once

#include "controller/known_geometry.h"

namespace angara::engine {

/// A point near the geometry if all of that lies far from the world's origin for its size, and else zero. It does not
/// depend on the camera, whose moves would otherwise rebuild the BVH.
vec3 render_origin(const Scene& scene, const KnownGeometry& geometry);

/// The same scene, in coordinates that count from `origin`.
Scene recentred(Scene scene, const vec3& origin);

} // namespace angara::engine
