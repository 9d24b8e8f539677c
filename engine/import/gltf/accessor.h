#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "import/gltf/document.h"

namespace angara::engine::gltf {

/// With glTF's numbers.
enum class ComponentType { int8 = 5120, uint8, int16, uint16, int32, uint32, float32 };

/// Where an accessor's elements lie, and how they are stored.
struct Layout {
    BufferView view;
    std::size_t offset = 0, count = 0;
    ComponentType type = ComponentType::float32;
};

/// Indices of elements.
using Picks = std::span<const std::uint32_t>;

/// The numbers in one element.
std::size_t component_count(const Json& accessor);

/// The elements of the accessor whose index `reference` holds, whatever their stride, component type or sparseness.
/// Throws an input error where they have another shape than `Value`, or lie outside their buffer view. `unpacked` takes
/// the place of what the accessor says. `Value` is std::uint32_t, float, vec2, vec3, vec4 or mat4. If there are
/// `picks`, which rise and are below the accessor's count, only those elements are read.
template <typename Value>
std::vector<Value> read_accessor(const Document& document, const Json& reference, const Layout* unpacked = nullptr,
                                 Picks picks = {});

} // namespace angara::engine::gltf
