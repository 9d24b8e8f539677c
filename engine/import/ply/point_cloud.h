#pragma once

#include "import/polygon_mesh.h"
#include "import/source_file.h"

namespace angara::engine::ply {

/// Spheres at all of the positions, each of which has its own UV and colour, or none. Their radius is that of the
/// options, else the attribute "radius", else one that closes most gaps between them.
Geometry build_point_cloud(PolygonMesh mesh, SourceFile& source);

} // namespace angara::engine::ply
