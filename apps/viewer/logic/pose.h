#pragma once

#include "base/math.h"

namespace angara::viewer {

/// A transform in the scene file's terms: scaled, turned about X, Y and then Z, and moved.
struct Pose {
    glm::dvec3 position{0}, degrees{0}, scale{1};
    /// What those three cannot express. It applies after the scale.
    glm::dmat3 shear{1};
};

Pose pose_of(const glm::dmat4& transform);
glm::dmat4 transform_of(const Pose& pose);

} // namespace angara::viewer
