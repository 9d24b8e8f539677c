#include "viewer/logic/pose.h"

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/euler_angles.hpp>

namespace angara::viewer {
namespace {

using glm::dmat3;
using glm::dmat4;
using glm::dvec3;

/// The unit vector along the part of `vector` that is square to `axis`; any such vector where there is no part.
dvec3 square_to(const dvec3& axis, const dvec3& vector) {
    const dvec3 rest = vector - glm::dot(vector, axis) * axis;
    if (glm::length(rest) > 1e-9 * glm::length(vector)) return glm::normalize(rest);
    return square_to(axis, std::abs(axis.y) < 0.9 ? dvec3{0, 1, 0} : dvec3{1, 0, 0});
}

} // namespace

Pose pose_of(const dmat4& transform) {
    const dmat3 linear{transform};
    dvec3 x = glm::length(linear[0]) > 0 ? glm::normalize(linear[0]) : dvec3{1, 0, 0};
    if (glm::determinant(linear) < 0) x = -x;
    const dvec3 y = square_to(x, linear[1]);
    const dmat3 turn{x, y, glm::cross(x, y)}, stretch = glm::transpose(turn) * linear;

    Pose pose{.position = transform[3]};
    dvec3 radians;
    glm::extractEulerAngleZYX(dmat4{turn}, radians.z, radians.y, radians.x);
    pose.degrees = glm::degrees(radians);
    for (int axis = 0; axis < 3; ++axis) {
        // Else it might show as -0.
        if (std::abs(pose.degrees[axis]) < 1e-12) pose.degrees[axis] = 0;
        pose.scale[axis] = stretch[axis][axis];
        if (pose.scale[axis] != 0) pose.shear[axis] = stretch[axis] / pose.scale[axis];
    }
    return pose;
}

dmat4 transform_of(const Pose& pose) {
    const dvec3 radians = glm::radians(pose.degrees);
    dmat4 transform = glm::eulerAngleZYX(radians.z, radians.y, radians.x) * dmat4{pose.shear};
    for (int axis = 0; axis < 3; ++axis) transform[axis] *= pose.scale[axis];
    transform[3] = {pose.position, 1};
    return transform;
}

} // namespace angara::viewer
