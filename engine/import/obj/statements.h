#pragma once

#include <map>
#include <string>
#include <vector>

#include "import/polygon_mesh.h"
#include "import/source_file.h"

namespace angara::engine::obj {

struct Object {
    std::string name;
    /// By index into `Content::material_names`.
    std::map<std::uint32_t, std::vector<PolygonMesh::Face>> faces;
};

/// What an OBJ file holds.
struct Content {
    /// Every index is in range, and smoothing groups have become normals.
    PolygonMesh mesh;
    /// Those with faces.
    std::vector<Object> objects;
    /// What follows each `mtllib`.
    std::vector<std::string> libraries;
    /// The first is empty, for the faces before any `usemtl`.
    std::vector<std::string> material_names{""};
    /// Whether the mesh's colours are those of `read_polypaint`.
    bool has_polypaint = false;
};

Content read_statements(std::string_view text, SourceFile& source);

} // namespace angara::engine::obj
