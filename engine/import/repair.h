#pragma once

#include "scene/scene.h"

namespace angara::engine {

/// Makes a file's vertex attributes usable. Normals get unit length, and one that is zero or not finite becomes that
/// of its triangles. Unusable tangents, and other values that are not finite, become 0.
/// Throws an input error for an index out of range.
void repair(Geometry& geometry);

/// The last step of every import: validates the scene, shows vertex colours where there is no material, and without a
/// view takes the first camera.
void complete(Scene& scene);

} // namespace angara::engine
