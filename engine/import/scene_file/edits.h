#pragma once

#include "import/json.h"
#include "import/source_file.h"

namespace angara::engine::scene_file {

/// Applies a file's "edits" to the valid scene that the rest of it gave, and leaves that valid.
void apply_edits(const Json& root, SourceFile source, ImportedScene& imported);

} // namespace angara::engine::scene_file
