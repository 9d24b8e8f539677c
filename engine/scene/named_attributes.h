// What holds for the named attributes of meshes and of objects.
#pragma once

#include <cstddef>

#include "angara/attribute.h"

namespace angara::engine {

inline constexpr int max_attribute_width = 4;
inline constexpr std::size_t max_attribute_name = 256;

/// Whether it has one value, which stands for a whole object.
inline bool is_uniform(const AttributeValues& attribute) {
    return attribute.values.size() == static_cast<std::size_t>(attribute.width);
}

/// These throw an input error that names the first attribute with a bad name, width or length, or with a number that is
/// not finite.
void check_vertex_attributes(const NamedAttributes& attributes, std::size_t vertices);
void check_object_attributes(const NamedAttributes& attributes, std::size_t instances);

/// The memory that they take.
std::size_t attribute_bytes(const NamedAttributes& attributes);

} // namespace angara::engine
