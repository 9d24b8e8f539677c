#pragma once

#include "import/gltf/meshes.h"

namespace angara::engine::gltf {

/// The file's indices of the nodes whose visibility is animated.
std::set<std::size_t> switched_nodes(const Document& document);

/// Null where nothing in the scene is animated. A broken animation is left out with a warning, since a still needs
/// none.
std::shared_ptr<const Rig> read_rig(const Document& document, const NodeTable& nodes, const MeshTable& meshes,
                                    const Scene& scene, SourceFile& source);

} // namespace angara::engine::gltf
