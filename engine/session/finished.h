#pragma once

#include <filesystem>

#include "angara/settings.h"

namespace angara::engine {

/// Whether the file is an image that can be read to its end. Angara leaves no other kind, but a copy may.
bool is_whole_image(const std::filesystem::path& path);

/// Whether it is whole and has the AOVs that `settings` ask for: as channels of an EXR, or else as whole files beside
/// it. Light groups are not looked for, since only the compiled scene knows their names.
bool is_finished_image(const std::filesystem::path& path, const RenderSettings& settings);

} // namespace angara::engine
