// A BVH for strands, in which each node has axes of its own: Woop et al. 2014, "Exploiting Local Orientation Similarity
// for Efficient Ray Traversal of Hair and Fur". An aligned box around a thin, diagonal piece is nearly all empty.
#pragma once

#include <span>
#include <vector>

#include "scene/curves.h"
#include "shared/special_leaves.h"

namespace angara::engine {

struct OrientedItem {
    Capsule capsule;
    /// For the caller to know it by.
    std::uint32_t label = 0;
    /// The further capsules that its box must hold.
    std::uint32_t first_key = 0, key_count = 0;
};

/// Sorts the items, and returns nodes whose leaves are BVH_LEAF plus a place among them. The first is the root, and one
/// item needs none. Traversal pushes at most `stack` entries, which is at least 48.
std::vector<gpu::BvhNode> build_oriented_bvh(std::span<OrientedItem> items, std::span<const Capsule> keys, int stack);

} // namespace angara::engine
