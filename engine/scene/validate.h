#pragma once

#include <unordered_set>

#include "scene/scene.h"

namespace angara::engine {

/// As `validate(scene)`, without another look at geometries that have passed before.
void validate(const Scene& scene, std::unordered_set<const Geometry*> valid);

} // namespace angara::engine
