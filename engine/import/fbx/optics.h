// FBX's cameras and lamps.
#pragma once

#include "import/fbx/hierarchy.h"

namespace angara::engine::fbx {

/// Gives a node with a camera or a lamp a child that holds it, turned as Angara's are. `frame` leads from the file's
/// space to metres with Y up.
void add_cameras_and_lamps(const Document& document, const Animations& animations, const Hierarchy& hierarchy,
                           const dmat4& frame, interchange::ModelBuilder& builder, SourceFile& source);

} // namespace angara::engine::fbx
