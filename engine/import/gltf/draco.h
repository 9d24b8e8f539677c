#pragma once

#include <map>
#include <string>
#include <vector>

#include "import/gltf/accessor.h"

namespace angara::engine::gltf {

struct DracoAttribute {
    std::string bytes;
    std::size_t count = 0;
    ComponentType type = ComponentType::float32;

    Layout layout() const { return {{bytes}, 0, count, type}; }
};

struct DracoMesh {
    std::vector<uvec3> triangles;
    std::map<std::string, DracoAttribute> attributes;
};

/// Nothing for a primitive without `KHR_draco_mesh_compression`.
std::optional<DracoMesh> decode_draco(const Document& document, const Json& primitive);

} // namespace angara::engine::gltf
