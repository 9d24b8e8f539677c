// Which files an earlier release, which read FBX through Assimp, showed as another picture.
#pragma once

#include "import/fbx/hierarchy.h"

namespace angara::engine::fbx {

/// Notes what the file's properties alone decide. What depends on a result is noted where that is found.
void note_corrections(const Document& document, const Hierarchy& hierarchy, const SourceFile& source);

} // namespace angara::engine::fbx
