// Subdivides and displaces a mesh. The result is plain triangles, which follow from the mesh and the options alone.
#pragma once

#include "refine/displace.h"
#include "refine/from_polygons.h"
#include "refine/from_triangles.h"

namespace angara::engine {

/// How many triangles the surfaces have together once they are subdivided. Throws an input error for a subdivision
/// that is not valid, or that makes more than its `max_triangles`. That error names the level that fits.
std::uint64_t check_triangle_budget(std::span<const PolygonSurface> surfaces, const Subdivision& subdivision);

/// The subdivision has passed `check_triangle_budget`.
PartGeometries refine(PolygonSurface surface, const Subdivision& subdivision,
                      std::span<const GraphDisplacement> displacements);

} // namespace angara::engine
