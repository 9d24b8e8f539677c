// Whether an earlier run's files can be kept. Angara leaves none that is damaged, but a copy or a crash may.
#pragma once

#include <filesystem>

namespace angara::engine {

/// Whether it can be read to its end, and passes the checks that its format has.
bool is_sound_image(const std::filesystem::path& path);
bool is_sound_json(const std::filesystem::path& path);

} // namespace angara::engine
