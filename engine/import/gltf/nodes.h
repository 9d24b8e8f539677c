#pragma once

#include <vector>

#include "import/gltf/document.h"

namespace angara::engine::gltf {

/// Fills in the nodes of the file's default scene, parents first, with their lights, cameras and instances but not
/// their meshes. Returns each one's index in the file.
std::vector<int> read_nodes(const Document& document, SourceFile& source, Scene& scene);

/// The world transform of each of the file's nodes, in a scene or not.
std::vector<dmat4> all_world_transforms(const Document& document);

} // namespace angara::engine::gltf
