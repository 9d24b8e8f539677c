// Between a `NodePose` and glm's quaternions and matrices.
#pragma once

#include <glm/gtc/quaternion.hpp>

#include "scene/rig.h"

namespace angara::engine::interchange {

inline NodePose make_pose(const dvec3& translation, const glm::dquat& turn, const dvec3& scale) {
    return {translation, {turn.x, turn.y, turn.z, turn.w}, scale};
}

inline glm::dquat rotation_of(const NodePose& pose) {
    return {pose.rotation.w, pose.rotation.x, pose.rotation.y, pose.rotation.z};
}

/// Loses any shear. A mirror becomes a negative scale along X.
inline NodePose decompose(const dmat4& matrix) {
    glm::dmat3 axes{matrix};
    dvec3 scale{glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])};
    if (glm::determinant(axes) < 0) scale.x = -scale.x;
    for (int c = 0; c < 3; ++c) {
        if (scale[c] != 0) axes[c] /= scale[c];
    }
    for (int c = 0; c < 3; ++c) {
        if (scale[c] == 0) axes[c] = glm::cross(axes[(c + 1) % 3], axes[(c + 2) % 3]);
    }
    return make_pose(matrix[3], glm::normalize(glm::quat_cast(axes)), scale);
}

/// Keeps a scale just off 0, so that the rotation can be found again and the scale can be undone.
inline dvec3 invertible(dvec3 scale) {
    constexpr double least = 1e-12;
    for (int c = 0; c < 3; ++c) {
        if (std::abs(scale[c]) < least) scale[c] = least;
    }
    return scale;
}

} // namespace angara::engine::interchange
