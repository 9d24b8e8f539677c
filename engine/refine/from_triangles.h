#pragma once

#include "refine/polygon_surface.h"
#include "scene/mesh.h"

namespace angara::engine {

/// The geometries of a mesh's parts.
using PartGeometries = std::vector<std::shared_ptr<const Geometry>>;

/// With the polygons that the triangles were cut from, and one point for all vertices in one place. The parts must be
/// valid. Their tangents are left out.
PolygonSurface surface_of(const PartGeometries& parts);

} // namespace angara::engine
