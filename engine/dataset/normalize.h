#pragma once

#include "scene/scene.h"

namespace angara::engine {

/// A point of the given scene is multiplied by `scale`, and then `offset` is added.
struct Normalization {
    double scale = 1;
    dvec3 offset{0};
};

/// Puts the middle of the scene's box at the origin, and makes its longest side 1. Lamps and media follow, so that the
/// scene looks as it did. Throws an input error for a scene without any size.
Normalization normalize_scene(Scene& scene);

} // namespace angara::engine
