#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "controller/triangle_pairs.h"

namespace angara::engine {

/// The greatest depths of the trees that are built here.
inline constexpr int max_triangle_bvh_depth = 54, max_box_bvh_depth = 38;

struct BvhChild {
    std::uint32_t reference = BVH_NOTHING;
    Bounds box;
};

/// A binary tree on the host. A reference is a node's index, or BVH_LEAF plus a position in `entries`.
struct Bvh {
    struct Entry {
        std::uint32_t item;
        bool ends_leaf;
    };

    std::vector<std::array<BvhChild, 2>> nodes;
    std::vector<Entry> entries;
    std::uint32_t root = BVH_NOTHING;
    /// Padded, as all its boxes are, by the rounding errors of traversal.
    Bounds bounds;
};

/// With spatial splits.
Bvh build_triangle_bvh(std::span<const gpu::TrianglePair> pairs);

/// With one box to a leaf. Leaves out empty boxes.
Bvh build_box_bvh(std::span<const Bounds> boxes);

} // namespace angara::engine
