// The BVH as kernels read it: up to four children to a node, with their boxes on a grid of 8 bits. Ylitie et al. 2017,
// "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs".
#pragma once

#include "controller/boxes.h"

namespace angara::engine {

/// A node with its exact boxes.
struct WideNode {
    std::array<BvhChild, BVH_WIDTH> slots;
    std::uint32_t count = 0;

    std::span<BvhChild> children() { return {slots.data(), count}; }
    std::span<const BvhChild> children() const { return {slots.data(), count}; }
    void add(const BvhChild& child) { slots.at(count++) = child; }
    Bounds bounds() const;
};

/// Merges the nodes of a binary tree so that the summed area of those that remain is least. The first is the root, and
/// children come after their parents. Leaves keep their references. Traversal pushes at most `stack` entries, which
/// must be at least the binary tree's depth.
std::vector<WideNode> widen(const Bvh& bvh, int stack);

/// Its boxes grow by the grid, and by more than the rounding errors of traversal on it. With a `least_power`,
/// the grid's cells are powers of two, from that one up.
gpu::BvhNode quantise(const WideNode& node, float least_power = 0);

/// The box of a child as it lies on the grid.
Bounds child_box(const gpu::BvhNode& node, std::uint32_t child);

/// Calls `visit` with the reference of each leaf below `reference` that may overlap the box, until it returns true.
/// Returns whether it did. `node_at` gives the gpu::BvhNode for a reference.
template <typename NodeAt, typename Visit>
bool any_leaf(std::uint32_t reference, const Bounds& box, const NodeAt& node_at, const Visit& visit) {
    if (reference >= BVH_LEAF) return reference != BVH_NOTHING && visit(reference);
    const gpu::BvhNode& node = node_at(reference);
    for (std::uint32_t i = 0; i < BVH_WIDTH; ++i) {
        if (overlap(box, child_box(node, i)) && any_leaf(node.children[i], box, node_at, visit)) return true;
    }
    return false;
}

} // namespace angara::engine
