// Which files a scene came from, also by `Bitmap::load`, so that no output replaces one.
#pragma once

#include <filesystem>
#include <set>

#include "angara/scene.h"
#include "image/bitmap.h"

namespace angara::detail {

/// The same bitmap. Every copy of the pointer remembers the file.
std::shared_ptr<const engine::Bitmap> with_file(std::shared_ptr<const engine::Bitmap> bitmap,
                                                const std::filesystem::path& file);

/// Those that it was loaded from, and those that its sky, lamps, textures and input maps remember.
std::set<std::filesystem::path> input_files(const Scene& scene);

} // namespace angara::detail
