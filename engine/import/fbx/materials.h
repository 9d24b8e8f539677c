#pragma once

#include "import/fbx/textures.h"

namespace angara::engine::fbx {

/// Reads a `Material` object, for a mesh with these UV sets.
Material read_material(const Document& document, const Object& material, std::span<const std::string_view> uv_sets,
                       Textures& textures, SourceFile& source);

} // namespace angara::engine::fbx
