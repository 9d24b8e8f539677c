// One reader for each kind of file. `import_scene` chooses among them, and validates what they return.
#pragma once

#include "import/source_file.h"

namespace angara::engine {

Scene read_gltf(SourceFile& source);
Scene read_obj(SourceFile& source);
Scene read_ply(SourceFile& source);
Scene read_with_assimp(SourceFile& source);
ImportedScene read_scene_file(SourceFile& source);

} // namespace angara::engine
