#pragma once

#include "import/json.h"
#include "import/source_file.h"

namespace angara::engine::scene_file {

/// Applies the keys "render", "sky" and "fog" of a file or of its edits. The scene must have its cameras.
void read_settings(const Json& json, const SourceFile& source, ImportedScene& imported);

} // namespace angara::engine::scene_file
