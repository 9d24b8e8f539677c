#pragma once

#include "import/gltf/textures.h"

namespace angara::engine::gltf {

/// Names a layer's inputs only where the file has that layer's extension, since they select a larger kernel.
Material read_material(const Json& json, Textures& textures);

} // namespace angara::engine::gltf
