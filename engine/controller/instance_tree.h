// The top level of the BVH. After a small edit, the leaves that moved are taken out and inserted again, as in Bittner
// et al. 2013, "Fast Insertion-Based Optimization of Bounding Volume Hierarchies".
#pragma once

#include <functional>

#include "controller/paged_arena.h"
#include "controller/wide_bvh.h"

namespace angara::engine {

class InstanceTree {
public:
    struct Move {
        std::uint32_t instance = 0;
        Bounds box;
    };

    /// `boxes` are by instance. It has room from `first_block` on for one node less than there are boxes. The world's
    /// tree hangs beside the instances', so that a ray enters it without a change of space.
    InstanceTree(std::vector<Bounds> boxes, const BvhChild& world, std::uint32_t first_block);

    /// Moves do not change it.
    std::uint32_t root() const { return root_; }

    /// Whether the instance has a leaf.
    bool holds(std::uint32_t instance) const;
    const Bounds& box(std::uint32_t instance) const { return (*boxes_)[instance]; }

    /// Each instance has a leaf, and gets a box that `build_box_bvh` accepts.
    void move(std::span<const Move> moves);

    /// Its part of the geometry arena. As `PagedArena::share`.
    Segments share(const Segments& previous) { return arena_.share(previous); }

    /// Makes a function that returns, in one segment, the tree that a new `InstanceTree` would build.
    std::function<Segment()> canonical(Segments pages) const;

private:
    struct Node {
        WideNode wide;
        /// NO_INDEX for the root.
        std::uint32_t parent = NO_INDEX;
        /// The most entries that traversal pushes from here down to a leaf.
        std::uint32_t stack = 0;
    };

    void build();
    void remove(std::uint32_t leaf);
    void insert(const BvhChild& leaf);
    void refit(std::uint32_t block);
    void adopt_children(std::uint32_t block);
    bool is_node(std::uint32_t reference) const { return reference >= first_block_ && reference < BVH_LEAF; }
    Node& node(std::uint32_t block) { return nodes_[block - first_block_]; }

    std::shared_ptr<const std::vector<Bounds>> boxes_;
    BvhChild world_;
    std::uint32_t first_block_;
    std::uint32_t root_ = 0;
    PagedArena arena_;
    std::vector<Node> nodes_;
    /// Blocks: of nodes that are out of use, and of each instance's parent.
    std::vector<std::uint32_t> free_nodes_, leaf_parents_;
    /// By instance, since the last build.
    std::vector<bool> has_moved_;
    std::size_t moved_count_ = 0;
};

} // namespace angara::engine
