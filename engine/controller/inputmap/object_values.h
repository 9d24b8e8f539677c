#pragma once

#include <map>
#include <string>

#include "base/math.h"

namespace angara::engine {

/// What graphs read of an object besides its mesh and its transform, as in `gpu::ObjectInfo`.
struct ObjectValues {
    vec3 generated_scale{1}, generated_offset{0};
    float random = 0.5f;
    std::map<std::string, vec4> attributes;

    bool operator==(const ObjectValues&) const = default;
};

} // namespace angara::engine
