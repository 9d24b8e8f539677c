#pragma once

#include "controller/compiled_scene.h"
#include "controller/objects.h"

namespace angara::engine {

/// Fills in the identities, links and labels of objects, groups, meshes and materials.
void name_things(const Scene& scene, const Placements& placed, CompiledScene& compiled);

} // namespace angara::engine
