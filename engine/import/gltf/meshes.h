#pragma once

#include "import/gltf/material.h"
#include "import/gltf/nodes.h"

namespace angara::engine::gltf {

struct MeshTable {
    /// By the file's index, the scene's.
    std::map<std::size_t, std::uint32_t> materials;
    /// By the scene's material.
    std::vector<TextureInputs> texture_inputs;
    /// By the scene's node.
    std::map<std::uint32_t, Deformer> deformers;
};

/// Counts a part against the document's limit. However much the importer shares, each mesh gets its own triangles
/// later.
void reserve_copy(const Document& document, const Deformable& part);

/// Adds to the scene the meshes that its nodes show, in their default pose, and the materials and variants of those.
MeshTable read_meshes(const Document& document, const NodeTable& nodes, SourceFile& source, Scene& scene);

} // namespace angara::engine::gltf
