#pragma once

#include <string_view>

#include "scene/scene.h"

namespace angara::engine {

/// Gives mesh parts the materials of one of `Scene::variants`. A part that the variant does not mention keeps its
/// material, so start each variant from a copy of the imported scene. Throws an input error that lists the names.
void apply_variant(Scene& scene, std::string_view name);
/// The same for one part of `scene`, which then takes no other variant. The name is not checked.
void fix_variant(MeshPart& part, const Scene& scene, std::string_view name);

} // namespace angara::engine
