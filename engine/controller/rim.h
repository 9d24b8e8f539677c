#pragma once

#include <array>
#include <vector>

#include "scene/mesh.h"

namespace angara::engine {

/// Where a geometry is open.
struct Rim {
    /// From and to, for each edge that no other runs against. Vertices count as one where their positions are equal.
    std::vector<std::array<vec3, 2>> edges;
    /// Around those edges.
    Bounds bounds;
    /// The sum of the triangles' normals, each as long as its area; and that of their absolute components.
    dvec3 area_vector{0}, projected_areas{0};
};

/// A closed geometry has no edges, and its other members are not filled in.
Rim find_rim(const Geometry& geometry);

} // namespace angara::engine
