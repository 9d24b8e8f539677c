// The leaves that shared/special_leaves.h describes, and their trees.
#pragma once

#include <span>
#include <vector>

#include "controller/meshes.h"
#include "shared/special_leaves.h"

namespace angara::engine {

/// A leaf of any kind, or some of its keys.
using LeafBlock = gpu::TrianglePair;

inline bool is_round(const LeafBlock& leaf) { return (leaf.flags & LEAF_ROUND) == LEAF_ROUND; }

inline std::uint32_t key_count(const LeafBlock& leaf) {
    const std::uint32_t steps = (leaf.flags & PAIR_SPECIAL) != 0 ? (leaf.flags & LEAF_FLAGS) >> LEAF_STEPS : 0;
    return steps > 0 ? steps + 1 : 0;
}

/// Its own, and those of its keys.
inline std::uint32_t block_count(const LeafBlock& leaf) {
    return 1 + (is_round(leaf) ? (key_count(leaf) + 1) / 2 : key_count(leaf));
}

/// A part of a group's tree. Its references count its own nodes and blocks from 0.
struct Subtree {
    std::vector<gpu::BvhNode> nodes;
    std::vector<LeafBlock> blocks;
    BvhChild root;
};

/// The flags that a part's material gives its leaves, with the reach for flush faces of one in this box.
std::uint32_t leaf_flags(const GroupPart& source, const Bounds& box);

/// Those of a part with curves or points, each followed by its keys. `first` is the number of its first position.
std::vector<LeafBlock> round_leaves(const GroupPart& source, std::uint32_t part, std::uint32_t first);

/// Takes the pairs that move out of those of a part with keys. Returns them, each followed by its keys. `first` is the
/// number of the part's first triangle.
std::vector<LeafBlock> take_moving_pairs(const GroupPart& source, std::uint32_t first,
                                         std::vector<gpu::TrianglePair>& pairs);

/// With a box around the whole way of each leaf. Traversal pushes at most `stack` entries in either.
Subtree build_aligned_subtree(std::span<const LeafBlock> blocks, int stack);
/// For round leaves only. Its boxes are turned to fit the strands.
Subtree build_oriented_subtree(std::span<const LeafBlock> blocks, int stack);

/// Puts the subtree and the group's own tree under a new root, which takes one more entry of the stack.
void add_subtree(CompiledGroup& group, const Subtree& subtree);

} // namespace angara::engine
