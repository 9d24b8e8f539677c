#include "scene/named_attributes.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"

namespace angara::engine {
namespace {

/// Returns how many values it has.
std::size_t checked_length(const std::string& name, const AttributeValues& attribute) {
    if (name.empty() || name.size() > max_attribute_name) {
        fail(ErrorKind::input, "an attribute's name has {} bytes, and must have from 1 to {}", name.size(),
             max_attribute_name);
    }
    const auto& [width, values] = attribute;
    if (width < 1 || width > max_attribute_width) {
        fail(ErrorKind::input, "attribute \"{}\" has {} numbers in a value, outside 1 to {}", name, width,
             max_attribute_width);
    }
    if (values.size() % width != 0)
        fail(ErrorKind::input, "attribute \"{}\" has {} numbers, which is no multiple of {}", name, values.size(),
             width);
    const auto bad = std::ranges::find_if_not(values, [](float number) { return std::isfinite(number); });
    if (bad != values.end())
        fail(ErrorKind::input, "value {} of attribute \"{}\" is not finite", (bad - values.begin()) / width, name);
    return values.size() / width;
}

} // namespace

void check_vertex_attributes(const NamedAttributes& attributes, std::size_t vertices) {
    for (const auto& [name, attribute] : attributes) {
        if (const std::size_t length = checked_length(name, attribute); length != vertices)
            fail(ErrorKind::input, "attribute \"{}\" has {} values for {} vertices", name, length, vertices);
    }
}

void check_object_attributes(const NamedAttributes& attributes, std::size_t instances) {
    for (const auto& [name, attribute] : attributes) {
        const std::size_t length = checked_length(name, attribute);
        if (length == 1 || (length == instances && instances > 0)) continue;
        fail(ErrorKind::input, "attribute \"{}\" has {} values; it needs one{}", name, length,
             instances > 1 ? fmt::format(", or one for each of the {} instances", instances) : "");
    }
}

std::size_t attribute_bytes(const NamedAttributes& attributes) {
    std::size_t bytes = 0;
    for (const auto& entry : attributes)
        bytes += 2 * sizeof entry + entry.first.size() + entry.second.values.size() * sizeof(float);
    return bytes;
}

} // namespace angara::engine
