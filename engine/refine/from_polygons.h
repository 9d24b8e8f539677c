#pragma once

#include "refine/polygon_surface.h"

namespace angara::engine {

inline constexpr std::uint32_t max_polygon_parts = 65536;

/// Throws an input error that names the first list of the wrong length, index out of range or value that is not finite.
PolygonSurface surface_of(const Polygons& polygons);

} // namespace angara::engine
