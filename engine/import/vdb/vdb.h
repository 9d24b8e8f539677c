#pragma once

#include "import/source_file.h"

namespace angara::engine {

/// The volume with the grids of a .vdb or .nvdb file, in that file's own space.
Geometry read_grids(SourceFile& source);

} // namespace angara::engine
