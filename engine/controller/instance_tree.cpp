#include "controller/instance_tree.h"

#include <algorithm>

#include "controller/boxes.h"

namespace angara::engine {
namespace {

using Child = InstanceTree::Child;
using Children = std::array<Child, 2>;

constexpr std::uint32_t node_units = sizeof(gpu::BvhNode) / Arena::unit;

/// Once more than one in this many instances has moved, a new tree is about as quick to make, and quicker to trace.
constexpr std::size_t instances_per_move = 8;

/// Leaves that are inserted side by side form a chain. From this depth on, a hash spreads them out.
constexpr int greedy_depth = BVH_TOP_DEPTH - 12;

Children read_children(const PagedArena& arena, std::uint32_t reference) {
    const auto node = arena.read<gpu::BvhNode>(reference);
    return {{{node.children.x, first_box(node)}, {node.children.y, second_box(node)}}};
}

Bounds united(Bounds a, const Bounds& b) {
    a.grow(b);
    return a;
}

/// Returns the node, as its parent sees it.
Child write_children(PagedArena& arena, std::uint32_t reference, const Children& children) {
    const auto& [first, second] = children;
    arena.write(reference, make_node(first.box, first.reference, second.box, second.reference));
    return {reference, united(first.box, second.box)};
}

double half_area(const Bounds& box) {
    const dvec3 size{box.size()};
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

} // namespace

InstanceTree::InstanceTree(std::vector<Bounds> boxes, const Child& world, std::uint32_t offset, PagedArena& arena)
    : boxes_(std::make_shared<const std::vector<Bounds>>(std::move(boxes))), world_(world), offset_(offset) {
    build(arena);
}

bool InstanceTree::holds(std::uint32_t instance) const { return is_buildable(box(instance)); }

void InstanceTree::move(std::span<const Move> moves, PagedArena& arena) {
    std::vector<Bounds> boxes = *boxes_;
    for (const auto& [instance, box] : moves) {
        boxes[instance] = box;
        if (!has_moved_[instance]) ++moved_count_;
        has_moved_[instance] = true;
    }
    boxes_ = std::make_shared<const std::vector<Bounds>>(std::move(boxes));
    const auto is_reinserted = [&](const Move& move) { return reinsert(move.instance, arena); };
    if (moved_count_ * instances_per_move > boxes_->size() || !std::ranges::all_of(moves, is_reinserted)) build(arena);
}

std::function<Segment()> InstanceTree::canonical(Segments pages) const {
    return [pages = std::move(pages), boxes = moved_count_ > 0 ? boxes_ : nullptr, world = world_, offset = offset_] {
        PagedArena arena{pages};
        if (boxes) const InstanceTree rebuilt{*boxes, world, offset, arena};
        return arena.joined();
    };
}

void InstanceTree::build(PagedArena& arena) {
    has_moved_.assign(boxes_->size(), false);
    moved_count_ = 0;
    node_parents_.assign(boxes_->size(), NO_INDEX);
    leaf_parents_.assign(boxes_->size(), NO_INDEX);
    Bvh bvh = build_box_bvh(*boxes_);
    root_ = world_.reference;
    if (bvh.root == BVH_NOTHING) return;

    const auto placed = [&](std::uint32_t reference) -> std::uint32_t {
        if (reference < BVH_LEAF) return offset_ + reference * node_units;
        return BVH_INSTANCE | bvh.entries[reference & BVH_PAYLOAD].item;
    };
    for (std::uint32_t i = 0; i < bvh.nodes.size(); ++i) {
        gpu::uint4& children = bvh.nodes[i].children;
        children = {placed(children.x), placed(children.y), 0, 0};
        parent_of(children.x) = parent_of(children.y) = placed(i);
    }
    root_ = instances_root_ = placed(bvh.root);
    if (world_.reference != BVH_NOTHING) {
        root_ = parent_of(instances_root_) = placed(static_cast<std::uint32_t>(bvh.nodes.size()));
        bvh.nodes.push_back(make_node(world_.box, world_.reference, bvh.bounds, instances_root_));
    }
    arena.write_bytes(offset_, std::as_bytes(std::span{bvh.nodes}));
}

/// Returns false, and leaves the tree broken, where it would get too deep.
bool InstanceTree::reinsert(std::uint32_t instance, PagedArena& arena) {
    const Child leaf{BVH_INSTANCE | instance, leaf_box(box(instance))};
    const std::uint32_t parent = parent_of(leaf.reference);
    if (leaf.reference == instances_root_ || parent == instances_root_) {
        replace(leaf.reference, parent, leaf, arena);
        return true;
    }
    // The sibling takes the parent's place, and the parent's node joins the leaf to its new sibling.
    const Children old = read_children(arena, parent);
    replace(parent, parent_of(parent), old[0].reference == leaf.reference ? old[1] : old[0], arena);

    Child sibling{instances_root_};
    const auto growth = [&](const Child& child) {
        return half_area(united(child.box, leaf.box)) - half_area(child.box);
    };
    for (int depth = 2; sibling.reference < BVH_LEAF; ++depth) {
        if (depth >= BVH_TOP_DEPTH) return false;
        const Children children = read_children(arena, sibling.reference);
        sibling = depth < greedy_depth ? std::ranges::min(children, {}, growth)
                                       : children.at(instance * 0x9e3779b9U >> (31 - (depth - greedy_depth)) & 1);
    }
    replace(sibling.reference, parent_of(sibling.reference), write_children(arena, parent, {sibling, leaf}), arena);
    parent_of(sibling.reference) = parent;
    return true;
}

/// Puts `child` in the place of one of the parent's children, and refits the boxes above it.
void InstanceTree::replace(std::uint32_t old_reference, std::uint32_t parent, Child child, PagedArena& arena) {
    parent_of(child.reference) = parent;
    for (; parent != NO_INDEX; parent = parent_of(parent)) {
        Children children = read_children(arena, parent);
        children.at(children[0].reference == old_reference ? 0 : 1) = child;
        child = write_children(arena, parent, children);
        old_reference = parent;
    }
}

std::uint32_t& InstanceTree::parent_of(std::uint32_t reference) {
    return reference < BVH_LEAF ? node_parents_[(reference - offset_) / node_units]
                                : leaf_parents_[reference & BVH_PAYLOAD];
}

} // namespace angara::engine
