#pragma once

#include "angara/subdivision.h"
#include "refine/polygon_surface.h"

namespace angara::engine {

/// The most corners of a face, and faces at a point. The time that OpenSubdiv takes grows with its square.
inline constexpr std::size_t max_valence = 4096;

/// By at least one level. A smooth scheme gives points on the limit surface, and that surface's normals.
///
/// The surface has faces, and has passed `join_equal_values`. For a smooth scheme it has no normals, and for Loop's
/// only triangles. Throws an input error for a crease that is no edge, and past `max_valence`.
PolygonSurface subdivide(PolygonSurface surface, const Subdivision& subdivision);

} // namespace angara::engine
