#pragma once

#include <map>
#include <string>
#include <vector>

namespace angara {

/// Numbers that a shader graph reads by name: for each vertex of a mesh, for a whole object, or for each instance.
struct AttributeValues {
    /// The numbers in one value, from 1 to 4.
    int width = 1;
    /// One value after the other.
    std::vector<float> values;

    bool operator==(const AttributeValues&) const = default;
};

using NamedAttributes = std::map<std::string, AttributeValues>;

} // namespace angara
