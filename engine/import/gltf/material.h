#pragma once

#include "import/gltf/textures.h"

namespace angara::engine::gltf {

/// By a texture's key in its material, such as "normalTexture": the inputs that it feeds.
using TextureInputs = std::map<std::string, std::vector<Input>, std::less<>>;

/// Names a layer's inputs only where the file has that layer's extension, since they select a larger kernel.
/// A texture whose factor is 0 is left out, unless the material `may_change`.
Material read_material(const Json& json, Textures& textures, bool may_change, TextureInputs& texture_inputs);

} // namespace angara::engine::gltf
