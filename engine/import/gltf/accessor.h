#pragma once

#include <cstdint>
#include <vector>

#include "import/gltf/document.h"

namespace angara::engine::gltf {

/// The elements of an accessor, whatever their stride, component type or sparseness. Throws an input error where they
/// have another shape than `Value`, or lie outside their buffer. `Value` is std::uint32_t, vec2, vec3, vec4 or mat4.
template <typename Value>
std::vector<Value> read_accessor(const tinygltf::Model& model, int index);

} // namespace angara::engine::gltf
