#pragma once

#include "base/math.h"

namespace angara::engine {

/// The frame at `position` whose -Z axis is `forward`, and whose +Y is as near to `up` as that allows. Copes with zero
/// vectors, and with an `up` along `forward`.
inline dmat4 facing(const dvec3& position, const dvec3& forward, const dvec3& up) {
    const dvec3 z = glm::length(forward) > 0 ? -glm::normalize(forward) : dvec3{0, 0, 1};
    dvec3 x{0};
    for (const dvec3& candidate : {up, dvec3{0, 1, 0}, dvec3{0, 0, -z.y}}) {
        x = glm::cross(candidate, z);
        if (glm::length(x) > 1e-9 * glm::length(candidate)) break;
    }
    x = glm::normalize(x);
    return {{x, 0}, {glm::cross(z, x), 0}, {z, 0}, {position, 1}};
}

} // namespace angara::engine
