// Packs the attributes of triangles.
#pragma once

#include "controller/bvh.h"
#include "controller/meshes.h"

namespace angara::engine {

/// Whether its triangles need gpu::TriangleExtras.
inline bool has_extras(const Geometry& geometry) { return !geometry.uvs[1].empty() || !geometry.colors.empty(); }

/// Fills one entry of each array for every triangle of the part, in the group's space. `extras` may be null.
void pack_triangles(const GroupPart& part, Triangle* triangles, gpu::TriangleAttributes* attributes,
                    gpu::TriangleExtras* extras);

} // namespace angara::engine
