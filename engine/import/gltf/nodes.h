#pragma once

#include <map>
#include <vector>

#include "import/gltf/document.h"
#include "scene/rig.h"

namespace angara::engine::gltf {

/// How the file's nodes became the scene's.
struct NodeTable {
    /// By the file's index, the scene's.
    std::map<std::size_t, std::uint32_t> in_scene;
    /// By the scene's index, the file's node.
    std::vector<Json> json;
    /// The scene's nodes whose meshes are shown, at least at times.
    std::vector<std::uint32_t> with_mesh;
    /// What the intensities of lamps were multiplied by.
    float light_scale = 1;
};

/// Fills in the nodes of the file's default scene, parents first, with their lights, cameras and instances but not
/// their meshes. Joints that lie outside that scene follow as bare nodes. An invisible node is left empty, unless it is
/// among the `switched` ones.
NodeTable read_nodes(const Document& document, const std::set<std::size_t>& switched, SourceFile& source, Scene& scene);

/// A node's transform in parts, also where the file gives a matrix.
NodePose read_placement(const Json& node);

} // namespace angara::engine::gltf
