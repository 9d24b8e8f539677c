#pragma once

#include "viewer/logic/vectors.h"

namespace angara::viewer {

/// A transform in the scene file's terms: scaled, turned about X, Y and then Z, and moved.
struct Decomposition {
    dvec3 position{0}, degrees{0}, scale{1};
    /// What those three cannot express. It applies after the scale.
    glm::dmat3 shear{1};
};

Decomposition decompose(const dmat4& transform);
dmat4 compose(const Decomposition& parts);

} // namespace angara::viewer
