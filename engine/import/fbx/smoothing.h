// The normals of a mesh that was exported without any.
#pragma once

#include <span>

#include "import/fbx/document.h"

namespace angara::engine::fbx {

/// Three numbers for each corner, from the mesh's smoothing groups or its soft edges. Empty where all is flat.
/// `coordinates` and `indices` are its `Vertices` and its `PolygonVertexIndex`.
std::vector<double> smooth_normals(const Document& document, const Record& mesh, std::span<const double> coordinates,
                                   std::span<const std::int32_t> indices);

} // namespace angara::engine::fbx
