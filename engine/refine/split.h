// From a surface back to triangles, with one index for all of a vertex's values.
#pragma once

#include "refine/polygon_surface.h"
#include "scene/mesh.h"

namespace angara::engine {

struct SplitPart {
    Geometry geometry;
    /// For each vertex, one of the surface's corners that it stands for.
    std::vector<std::uint32_t> corners;
};

/// A point becomes a vertex for each part and each set of values that its corners have.
std::vector<SplitPart> split_parts(const PolygonSurface& surface);

/// Gives the parts' vertices the positions and values that the surface now has.
void copy_values(const PolygonSurface& surface, std::vector<SplitPart>& parts);

} // namespace angara::engine
