// Which files a scene's bitmaps came from by `Bitmap::load`, so that no output replaces one.
#pragma once

#include <filesystem>
#include <set>

#include "scene/scene.h"

namespace angara::detail {

/// The same bitmap. Every copy of the pointer remembers the file.
std::shared_ptr<const engine::Bitmap> with_file(std::shared_ptr<const engine::Bitmap> bitmap,
                                                const std::filesystem::path& file);

/// The absolute paths that the scene's sky, textures and input maps remember.
std::set<std::filesystem::path> bitmap_files(const engine::Scene& scene);

} // namespace angara::detail
