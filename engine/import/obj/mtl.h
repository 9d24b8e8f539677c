#pragma once

#include <functional>
#include <map>
#include <string>

#include "import/bitmap_loader.h"

namespace angara::engine::obj {

/// Materials by name. Each is made on demand, so that only the textures of used ones are decoded.
using Library = std::map<std::string, std::function<Material(BitmapLoader&)>>;

/// Adds the materials of an MTL file. One that `library` has already stays.
void read_mtl(const std::filesystem::path& path, SourceFile& source, Library& library);

} // namespace angara::engine::obj
