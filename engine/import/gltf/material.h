#pragma once

#include "import/gltf/textures.h"

namespace angara::engine::gltf {

/// Names a layer's inputs only where the file has that layer's extension, since they select a larger kernel.
/// A texture whose factor is 0 is left out, unless the material `may_change`.
Material read_material(const Json& json, Textures& textures, bool may_change);

} // namespace angara::engine::gltf
