#pragma once

#include "import/scene_file/materials.h"

namespace angara::engine::scene_file {

/// Adds a node for each object and its children, and sets the view to the first camera among them.
void read_objects(const Json& objects, SourceFile& source, Materials& materials, Scene& scene);

} // namespace angara::engine::scene_file
