#pragma once

#include <vector>

#include "controller/instances.h"
#include "controller/light/lights.h"

namespace angara::engine {

/// The triangles of every emissive surface, in the order of their `first_emitter`. Each one's `instance` is its
/// surface.
std::vector<EmissiveTriangle> emissive_triangles(const Scene& scene, const std::vector<Placement>& objects,
                                                 const std::vector<PlacedSurface>& surfaces,
                                                 const CompiledMaterials& materials);

} // namespace angara::engine
