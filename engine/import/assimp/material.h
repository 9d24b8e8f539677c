#pragma once

#include "import/bitmap_loader.h"

struct aiMaterial;
struct aiScene;

namespace angara::engine::assimp {

/// Nothing for the stand-in that Assimp gives to meshes without a material.
std::optional<Material> read_material(const aiScene& file, const aiMaterial& given, BitmapLoader& bitmaps);

} // namespace angara::engine::assimp
