#include "controller/instance_tree.h"

#include <algorithm>

#include "controller/meshes.h"

namespace angara::engine {
namespace {

/// Once more than one in this many instances has moved, a new tree is about as quick to make, and quicker to trace.
constexpr std::size_t instances_per_move = 8;

/// What a new tree may take of traversal's stack. The rest is for insertions.
constexpr int built_stack = BVH_TOP_STACK - 15;
static_assert(max_box_bvh_depth + 1 <= built_stack);

/// Leaves that are inserted side by side form a chain. From this depth on, a hash spreads them out.
constexpr std::uint32_t greedy_depth = BVH_TOP_STACK / (BVH_WIDTH - 1) - 7;

BvhChild& child_of(WideNode& node, std::uint32_t reference) {
    return *std::ranges::find(node.slots, reference, &BvhChild::reference);
}

} // namespace

InstanceTree::InstanceTree(std::vector<Bounds> boxes, const BvhChild& world, std::uint32_t first_block)
    : boxes_(std::make_shared<const std::vector<Bounds>>(std::move(boxes))), world_(world), first_block_(first_block) {
    check_block_count(first_block + boxes_->size());
    build();
}

bool InstanceTree::holds(std::uint32_t instance) const { return is_buildable(box(instance)); }

void InstanceTree::move(std::span<const Move> moves) {
    std::vector<Bounds> boxes = *boxes_;
    for (const auto& [instance, box] : moves) {
        boxes[instance] = box;
        if (!has_moved_[instance]) ++moved_count_;
        has_moved_[instance] = true;
    }
    boxes_ = std::make_shared<const std::vector<Bounds>>(std::move(boxes));
    const auto is_reinserted = [&](const Move& move) {
        remove(BVH_INSTANCE + move.instance);
        insert({BVH_INSTANCE + move.instance, leaf_box(move.box)});
        return node(root_).stack <= BVH_TOP_STACK;
    };
    if (moved_count_ * instances_per_move > boxes_->size() || !is_node(root_) ||
        !std::ranges::all_of(moves, is_reinserted))
        build();
}

std::function<Segment()> InstanceTree::canonical(Segments pages) const {
    return
        [pages = std::move(pages), boxes = moved_count_ > 0 ? boxes_ : nullptr, world = world_, first = first_block_] {
            return boxes ? InstanceTree{*boxes, world, first}.arena_.joined() : PagedArena{pages}.joined();
        };
}

void InstanceTree::build() {
    has_moved_.assign(boxes_->size(), false);
    moved_count_ = 0;
    leaf_parents_.assign(boxes_->size(), NO_INDEX);
    free_nodes_.clear();

    Bvh bvh = build_box_bvh(*boxes_);
    if (world_.reference != BVH_NOTHING) {
        const BvhChild instances{bvh.root, bvh.bounds};
        bvh.root = BVH_LEAF + static_cast<std::uint32_t>(bvh.entries.size());
        bvh.entries.push_back({WORLD_INSTANCE, true});
        if (instances.reference != BVH_NOTHING) {
            bvh.nodes.push_back({{{bvh.root, world_.box}, instances}});
            bvh.root = static_cast<std::uint32_t>(bvh.nodes.size() - 1);
        }
    }
    const auto placed = [&](std::uint32_t reference) {
        if (reference < BVH_LEAF) return first_block_ + reference;
        const std::uint32_t instance = bvh.entries[reference - BVH_LEAF].item;
        return instance == WORLD_INSTANCE ? world_.reference : BVH_INSTANCE + instance;
    };
    const std::vector<WideNode> wide = widen(bvh, built_stack);
    root_ = bvh.root == BVH_NOTHING ? BVH_NOTHING : placed(wide.empty() ? bvh.root : 0);

    // Room for hidden instances too, since a buffer that grows is uploaded whole.
    Arena arena;
    auto* packed = arena.at<gpu::BvhNode>(arena.allocate<gpu::BvhNode>(boxes_->size() - 1));
    nodes_.assign(wide.size(), {});
    for (auto i = static_cast<std::uint32_t>(wide.size()); i-- > 0;) {
        nodes_[i].wide = wide[i];
        for (BvhChild& child : nodes_[i].wide.children()) child.reference = placed(child.reference);
        adopt_children(placed(i));
        packed[i] = quantise(nodes_[i].wide);
    }
    arena_ = {block_offset(first_block_), arena};
}

/// It may leave the root with one child, which `insert` mends.
void InstanceTree::remove(std::uint32_t leaf) {
    std::uint32_t block = leaf_parents_[leaf - BVH_INSTANCE];
    WideNode& wide = node(block).wide;
    child_of(wide, leaf) = wide.children().back();
    if (--wide.count == 1 && block != root_) {
        // The last child takes its parent's place.
        child_of(node(node(block).parent).wide, block) = wide.slots[0];
        free_nodes_.push_back(block);
        block = node(block).parent;
    }
    refit(block);
}

void InstanceTree::insert(const BvhChild& leaf) {
    const auto growth = [&](const BvhChild& child) {
        if (child.reference == world_.reference) return std::numeric_limits<double>::infinity();
        return half_area(united(child.box, leaf.box)) - half_area(child.box);
    };
    std::uint32_t block = root_, hash = leaf.reference;
    BvhChild sibling;
    for (std::uint32_t depth = 0; node(block).wide.count > 1; ++depth, block = sibling.reference) {
        const std::span<const BvhChild> children = node(block).wide.children();
        hash = (hash ^ hash >> 16) * 0x9e3779b9U;
        sibling =
            depth < greedy_depth ? std::ranges::min(children, {}, growth) : children[(hash >> 16) % children.size()];
        if (!is_node(sibling.reference)) break;
    }
    if (node(block).wide.count == BVH_WIDTH) {
        // A new node takes the sibling's place, and joins it to the leaf.
        if (free_nodes_.empty()) {
            free_nodes_.push_back(first_block_ + static_cast<std::uint32_t>(nodes_.size()));
            nodes_.emplace_back();
        }
        const std::uint32_t joint = free_nodes_.back();
        free_nodes_.pop_back();
        child_of(node(block).wide, sibling.reference).reference = joint;
        node(joint) = {{{sibling}, 1}, block};
        block = joint;
    }
    node(block).wide.add(leaf);
    refit(block);
}

/// Writes a node whose children have changed, and the nodes above it.
void InstanceTree::refit(std::uint32_t block) {
    for (; block != NO_INDEX; block = node(block).parent) {
        adopt_children(block);
        const Node& own = node(block);
        arena_.write(block_offset(block), quantise(own.wide));
        if (own.parent != NO_INDEX) child_of(node(own.parent).wide, block).box = own.wide.bounds();
    }
}

/// Makes a node the parent of its children, and takes its `stack` from theirs.
void InstanceTree::adopt_children(std::uint32_t block) {
    std::uint32_t below = 0;
    for (const BvhChild& child : node(block).wide.children()) {
        if (is_node(child.reference)) {
            node(child.reference).parent = block;
            below = std::max(below, node(child.reference).stack);
        } else if (child.reference >= BVH_INSTANCE) {
            leaf_parents_[child.reference - BVH_INSTANCE] = block;
        }
    }
    node(block).stack = below + node(block).wide.count - 1;
}

} // namespace angara::engine
