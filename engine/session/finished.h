#pragma once

#include <filesystem>

namespace angara::engine {

/// Whether the file is an image that can be read to its end. Angara leaves no other kind, but a copy may.
bool is_whole_image(const std::filesystem::path& path);

} // namespace angara::engine
