#pragma once

#include "import/fbx/document.h"
#include "import/interchange/shape.h"
#include "import/source_file.h"

namespace angara::engine::fbx {

struct FileMesh {
    std::shared_ptr<const interchange::Shape> shape;
    /// For each part, its place among the materials of a node that shows the mesh.
    std::vector<std::size_t> slots;
    /// The names of all its UV sets.
    std::vector<std::string_view> uv_sets;
    /// Whether a face names no slot, and so has the first.
    bool has_unassigned_faces = false;
};

/// Reads a `Geometry` object of the subtype "Mesh".
FileMesh read_mesh(const Document& document, const Object& geometry, const std::string& name, SourceFile& source);

} // namespace angara::engine::fbx
