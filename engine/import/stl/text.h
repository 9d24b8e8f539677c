#pragma once

#include <string>
#include <vector>

#include "import/polygon_mesh.h"

namespace angara::engine::stl {

struct Solid {
    /// The first word after "solid".
    std::string name;
    /// Each position is one corner.
    PolygonMesh mesh;
    std::vector<PolygonMesh::Face> facets;
};

/// The solids of an ASCII file, empty ones too. An error has the number of its line.
std::vector<Solid> read_solids(std::string bytes);

} // namespace angara::engine::stl
