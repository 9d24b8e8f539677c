#include "viewer/logic/decomposition.h"

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/euler_angles.hpp>

namespace angara::viewer {
namespace {

using glm::dmat3;

/// The unit vector along the part of `vector` that is square to `axis`; any such vector where there is no part.
dvec3 square_to(const dvec3& axis, const dvec3& vector) {
    const dvec3 rest = vector - glm::dot(vector, axis) * axis;
    if (glm::length(rest) > 1e-9 * glm::length(vector)) return glm::normalize(rest);
    return square_to(axis, std::abs(axis.y) < 0.9 ? dvec3{0, 1, 0} : dvec3{1, 0, 0});
}

} // namespace

Decomposition decompose(const dmat4& transform) {
    const dmat3 linear{transform};
    dvec3 x = glm::length(linear[0]) > 0 ? glm::normalize(linear[0]) : dvec3{1, 0, 0};
    if (glm::determinant(linear) < 0) x = -x;
    const dvec3 y = square_to(x, linear[1]);
    const dmat3 turn{x, y, glm::cross(x, y)}, stretch = glm::transpose(turn) * linear;

    Decomposition parts{.position = transform[3]};
    dvec3 radians;
    glm::extractEulerAngleZYX(dmat4{turn}, radians.z, radians.y, radians.x);
    parts.degrees = glm::degrees(radians);
    for (int axis = 0; axis < 3; ++axis) {
        // Else it might show as -0.
        if (std::abs(parts.degrees[axis]) < 1e-12) parts.degrees[axis] = 0;
        parts.scale[axis] = stretch[axis][axis];
        if (parts.scale[axis] != 0) parts.shear[axis] = stretch[axis] / parts.scale[axis];
    }
    return parts;
}

dmat4 compose(const Decomposition& parts) {
    const dvec3 radians = glm::radians(parts.degrees);
    dmat4 transform = glm::eulerAngleZYX(radians.z, radians.y, radians.x) * dmat4{parts.shear};
    for (int axis = 0; axis < 3; ++axis) transform[axis] *= parts.scale[axis];
    transform[3] = {parts.position, 1};
    return transform;
}

} // namespace angara::viewer
