// Spatial splits, made before the tree is built: Karras and Aila 2013, "Fast Parallel Construction of High-Quality
// Bounding Volume Hierarchies", section 5.
#pragma once

#include <span>
#include <vector>

#include "controller/bvh.h"

namespace angara::engine {

/// The box of a part of a triangle.
struct Piece {
    Bounds box;
    std::uint32_t triangle = 0;
};

/// Pieces that cover every proper triangle. At most `extra` times as many as there are triangles are added, where boxes
/// hold the most empty space.
std::vector<Piece> split_triangles(std::span<const Triangle> triangles, double extra);

} // namespace angara::engine
