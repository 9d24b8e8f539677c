#pragma once

#include <vector>

#include "import/gltf/document.h"

namespace angara::engine::gltf {

/// How a node deforms its mesh.
struct Pose {
    /// One for each morph target.
    std::vector<double> weights;
    /// From the bind pose to the node's space. Empty without a skin.
    std::vector<dmat4> joints;
};

/// The primitive must have positions, and be made of triangles, a strip or a fan.
Geometry read_primitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive, const Pose& pose);

} // namespace angara::engine::gltf
