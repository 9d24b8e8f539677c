#pragma once

#include <functional>

#include "scene/scene.h"

namespace angara::engine {

/// Visits the textures of all materials' inputs and graphs, of the sky's graph and of decals, in a fixed order. Some
/// come twice.
void for_each_texture(const Scene& scene, const std::function<void(const Texture&)>& visit);

} // namespace angara::engine
