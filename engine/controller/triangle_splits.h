// Spatial splits, made before the tree is built: Karras and Aila 2013, "Fast Parallel Construction of High-Quality
// Bounding Volume Hierarchies", section 5.
#pragma once

#include <span>
#include <vector>

#include "controller/bvh.h"

namespace angara::engine {

/// The box of a part of a pair of triangles.
struct Piece {
    Bounds box;
    std::uint32_t pair = 0;
};

/// Pieces that cover every pair. At most `extra` times as many as there are pairs are added, where boxes hold the most
/// empty space.
std::vector<Piece> split_pairs(std::span<const gpu::TrianglePair> pairs, double extra);

} // namespace angara::engine
