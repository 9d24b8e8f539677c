#pragma once

#include "import/json.h"
#include "import/source_file.h"

namespace angara::engine::scene_file {

/// Applies the keys "render", "sky" and "fog" of a file or of its edits. The scene must have its cameras. A sky's graph
/// may name `maps`.
void read_settings(const Json& json, const Json& maps, const SourceFile& source, ImportedScene& imported);

/// The name of one of the scene's variants.
std::string read_variant(const Json& name, const Scene& scene);

} // namespace angara::engine::scene_file
