// The top level of the BVH. After a small edit, the leaves that moved are taken out and inserted again, as in Bittner
// et al. 2013, "Fast Insertion-Based Optimization of Bounding Volume Hierarchies".
#pragma once

#include <functional>

#include "controller/paged_arena.h"

namespace angara::engine {

class InstanceTree {
public:
    /// A reference, as in shared/geometry.h, and its box.
    struct Child {
        std::uint32_t reference = 0;
        Bounds box;
    };

    struct Move {
        std::uint32_t instance = 0;
        Bounds box;
    };

    /// `boxes` are by instance. `arena` has room at `offset` for one node less than there are boxes. The world's tree
    /// hangs beside the instances', so that a ray enters it without a change of space.
    InstanceTree(std::vector<Bounds> boxes, const Child& world, std::uint32_t offset, PagedArena& arena);

    /// Moves do not change it.
    std::uint32_t root() const { return root_; }

    /// Whether the instance has a leaf.
    bool holds(std::uint32_t instance) const;
    const Bounds& box(std::uint32_t instance) const { return (*boxes_)[instance]; }

    /// Each instance has a leaf, and gets a box that `build_box_bvh` accepts.
    void move(std::span<const Move> moves, PagedArena& arena);

    /// Makes a function that joins the arena's pages, with the tree that a new `InstanceTree` would build.
    std::function<Segment()> canonical(Segments pages) const;

private:
    void build(PagedArena& arena);
    bool reinsert(std::uint32_t instance, PagedArena& arena);
    void replace(std::uint32_t old_reference, std::uint32_t parent, Child child, PagedArena& arena);
    std::uint32_t& parent_of(std::uint32_t reference);

    std::shared_ptr<const std::vector<Bounds>> boxes_;
    Child world_;
    std::uint32_t offset_;
    /// Of the whole, and of the instances' tree.
    std::uint32_t root_ = 0, instances_root_ = 0;
    /// References; NO_INDEX above the root.
    std::vector<std::uint32_t> node_parents_, leaf_parents_;
    /// By instance, since the last build.
    std::vector<bool> has_moved_;
    std::size_t moved_count_ = 0;
};

} // namespace angara::engine
