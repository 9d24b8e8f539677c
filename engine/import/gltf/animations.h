#pragma once

#include "import/gltf/meshes.h"

namespace angara::engine::gltf {

/// Null where nothing in the scene is animated. A broken animation is left out with a warning, since a still needs
/// none.
std::shared_ptr<const Rig> read_rig(const Document& document, const NodeTable& nodes, const MeshTable& meshes,
                                    const Scene& scene, SourceFile& source);

} // namespace angara::engine::gltf
