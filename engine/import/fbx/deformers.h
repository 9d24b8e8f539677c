#pragma once

#include "import/fbx/hierarchy.h"

namespace angara::engine::fbx {

/// The skin and the blend shapes of a `Geometry` object with so many points, where `node` shows it.
interchange::Deformation read_deformation(const Document& document, const Animations& animations,
                                          const Hierarchy& hierarchy, const FileNode& node, const Object& geometry,
                                          std::size_t point_count);

} // namespace angara::engine::fbx
