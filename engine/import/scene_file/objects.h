#pragma once

#include "import/scene_file/lamp_files.h"
#include "import/scene_file/library.h"
#include "import/scene_file/materials.h"

namespace angara::engine::scene_file {

/// Adds the file's objects to the scene. The first of them that is a camera becomes the view.
void read_objects(const Json& root, const SourceFile& source, Library& library, Materials& materials, Scene& scene);

/// Applies the keys that objects share with their edits: the transform, "light", "camera", "class", "moves",
/// "visibility" and "attributes".
void change_node(const Json& object, Node& node, LampFiles& lamp_files, Scene& scene);

} // namespace angara::engine::scene_file
