// The accessors of a primitive or of a node's instances that only shader graphs read.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "base/error.h"
#include "import/gltf/accessor.h"
#include "scene/named_attributes.h"

namespace angara::engine::gltf {

/// An application's own, or a further set of colours or UVs.
inline bool is_custom_attribute(const std::string& name) {
    if (name == "COLOR_0" || name == "TEXCOORD_0" || name == "TEXCOORD_1") return false;
    return name.size() <= max_attribute_name &&
           (name.starts_with('_') || name.starts_with("COLOR_") || name.starts_with("TEXCOORD_"));
}

/// What is not finite becomes 0.
template <typename Value>
AttributeValues flattened(const std::vector<Value>& elements) {
    constexpr std::size_t width = sizeof(Value) / sizeof(float);
    const auto* numbers = reinterpret_cast<const float*>(elements.data());
    AttributeValues attribute{width, {numbers, numbers + width * elements.size()}};
    for (float& number : attribute.values) number = std::isfinite(number) ? number : 0;
    return attribute;
}

/// The custom members of `accessors`. `read(name, Value{})` gives the elements of one, as a `std::vector<Value>`. Few
/// pictures need them, so one that cannot be read only adds a warning.
template <typename Read>
NamedAttributes read_custom_attributes(const Document& document, const Json& accessors, const Read& read,
                                       std::vector<std::string>& warnings) {
    NamedAttributes attributes;
    for (const Json& reference : accessors.members()) {
        const std::string& name = reference.key();
        if (!is_custom_attribute(name) || !has_index(reference)) continue;
        try {
            switch (component_count(document.item("accessors", reference))) {
            case 1: attributes.emplace(name, flattened(read(name, float{}))); break;
            case 2: attributes.emplace(name, flattened(read(name, vec2{}))); break;
            case 3: attributes.emplace(name, flattened(read(name, vec3{}))); break;
            case 4: attributes.emplace(name, flattened(read(name, vec4{}))); break;
            default: reference.refuse("it has more than four numbers in a value");
            }
        } catch (const Error& error) {
            warnings.push_back(fmt::format("attribute \"{}\" is left out: {}", name, error.what()));
        }
    }
    return attributes;
}

} // namespace angara::engine::gltf
