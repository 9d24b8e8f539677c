#include "controller/bvh.h"

#include <algorithm>
#include <memory>
#include <new>
#include <utility>

#include <embree3/rtcore.h>
#include <tbb/parallel_invoke.h>

#include "base/error.h"
#include "controller/boxes.h"
#include "controller/reinsertion.h"
#include "controller/triangle_splits.h"

namespace angara::engine {
namespace {

constexpr unsigned max_leaf_size = 8;
/// For each pair. With 0.3 the benchmark scenes trace no faster on the whole, and a triangle takes 9 bytes more.
constexpr double extra_pieces = 0.1;
/// Of a pair's test, over that of a node of the binary tree. A wide node does the work of about two of those.
constexpr float pair_cost = 2;

/// A node of Embree's making. Leaves have no children.
struct BuildNode {
    std::array<BuildNode*, 2> children{};
    /// A leaf's box and items.
    Bounds bounds;
    std::uint32_t* items = nullptr;
    /// In the whole subtree.
    std::uint32_t node_count = 0, entry_count = 0;
};

Bounds box_of(const RTCBuildPrimitive& p) {
    return {{p.lower_x, p.lower_y, p.lower_z}, {p.upper_x, p.upper_y, p.upper_z}};
}

RTCBuildPrimitive primitive_of(const Bounds& box, std::size_t item) {
    return {box.low.x, box.low.y, box.low.z, 0, box.high.x, box.high.y, box.high.z, static_cast<unsigned>(item)};
}

void* create_node(RTCThreadLocalAllocator allocator, unsigned /*children*/, void* /*pairs*/) {
    return new (rtcThreadLocalAlloc(allocator, sizeof(BuildNode), alignof(BuildNode))) BuildNode;
}

/// Embree calls this once the children are complete.
void set_children(void* parent, void** children, unsigned count, void* /*pairs*/) {
    auto* node = static_cast<BuildNode*>(parent);
    node->node_count = 1;
    for (unsigned i = 0; i < count; ++i) {
        auto* child = static_cast<BuildNode*>(children[i]);
        node->children.at(i) = child;
        node->node_count += child->node_count;
        node->entry_count += child->entry_count;
    }
}

/// Inner boxes are made again from the padded leaves.
void ignore_bounds(void* /*node*/, const RTCBounds** /*bounds*/, unsigned /*count*/, void* /*pairs*/) {}

void* create_leaf(RTCThreadLocalAllocator allocator, const RTCBuildPrimitive* primitives, std::size_t count,
                  void* pairs) {
    auto* leaf = static_cast<BuildNode*>(create_node(allocator, 0, nullptr));
    leaf->items = static_cast<std::uint32_t*>(
        rtcThreadLocalAlloc(allocator, count * sizeof(std::uint32_t), alignof(std::uint32_t)));
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t item = primitives[i].primID;
        // Pieces of one pair may meet again in a leaf.
        std::uint32_t* end = leaf->items + leaf->entry_count;
        if (std::find(leaf->items, end, item) == end) leaf->items[leaf->entry_count++] = item;
        const Bounds box = box_of(primitives[i]);
        // Clipping, the box test and the triangle test all err in proportion to the whole pair's coordinates.
        const Bounds whole = pairs != nullptr ? bounds_of(static_cast<const gpu::TrianglePair*>(pairs)[item]) : box;
        leaf->bounds.grow(padded(box, leaf_padding * magnitude(whole)));
    }
    return leaf;
}

BvhChild flatten(const BuildNode& node, std::uint32_t first_node, std::uint32_t first_entry, Bvh& bvh) {
    if (node.children[0] == nullptr) {
        for (std::uint32_t i = 0; i < node.entry_count; ++i)
            bvh.entries[first_entry + i] = {node.items[i], i + 1 == node.entry_count};
        return {BVH_LEAF + first_entry, node.bounds};
    }
    const BuildNode& left = *node.children[0];
    BvhChild first, second;
    const auto do_first = [&] { first = flatten(left, first_node + 1, first_entry, bvh); };
    const auto do_second = [&] {
        second = flatten(*node.children[1], first_node + 1 + left.node_count, first_entry + left.entry_count, bvh);
    };
    if (node.node_count > 4096) {
        tbb::parallel_invoke(do_first, do_second);
    } else {
        do_first();
        do_second();
    }
    bvh.nodes[first_node] = {first, second};
    return {first_node, united(first.box, second.box)};
}

/// One for the process, since making one takes milliseconds. It holds no state that reaches a result.
RTCDevice embree() {
    static RTCDevice device = [] {
        if (RTCDevice made = rtcNewDevice(nullptr)) return made;
        if (rtcGetDeviceError(nullptr) != RTC_ERROR_UNSUPPORTED_CPU) throw std::bad_alloc{};
        fail(ErrorKind::internal, "Embree cannot start on this processor");
    }();
    return device;
}

Bvh build(std::vector<RTCBuildPrimitive> primitives, RTCBuildArguments arguments) {
    const std::size_t count = primitives.size();
    if (count == 0) return {};
    const std::unique_ptr<RTCBVHTy, void (*)(RTCBVH)> memory{rtcNewBVH(embree()), rtcReleaseBVH};
    arguments.bvh = memory.get();
    arguments.maxBranchingFactor = 2;
    arguments.primitives = primitives.data();
    arguments.primitiveCount = count;
    arguments.primitiveArrayCapacity = primitives.size();
    arguments.createNode = create_node;
    arguments.setNodeChildren = set_children;
    arguments.setNodeBounds = ignore_bounds;
    arguments.createLeaf = create_leaf;

    const auto* root = static_cast<const BuildNode*>(rtcBuildBVH(&arguments));
    if (root == nullptr) {
        if (rtcGetDeviceError(embree()) == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
        fail(ErrorKind::input, "{} triangles or instances overlap so much that their BVH is too deep", count);
    }
    primitives = std::vector<RTCBuildPrimitive>{};
    Bvh bvh;
    bvh.nodes.resize(root->node_count);
    bvh.entries.resize(root->entry_count);
    const BvhChild tree = flatten(*root, 0, 0, bvh);
    bvh.root = tree.reference;
    bvh.bounds = tree.box;
    return bvh;
}

} // namespace

Bvh build_triangle_bvh(std::span<const gpu::TrianglePair> pairs) {
    std::vector<Piece> pieces = split_pairs(pairs, extra_pieces);
    std::vector<RTCBuildPrimitive> primitives;
    primitives.reserve(pieces.size());
    for (const Piece& piece : std::exchange(pieces, {})) primitives.push_back(primitive_of(piece.box, piece.pair));
    RTCBuildArguments arguments = rtcDefaultBuildArguments();
    arguments.maxDepth = max_triangle_bvh_depth;
    arguments.maxLeafSize = max_leaf_size;
    arguments.intersectionCost = pair_cost;
    arguments.userPtr = const_cast<gpu::TrianglePair*>(pairs.data());
    Bvh bvh = build(std::move(primitives), arguments);
    // More nodes gain nothing, and each takes about 3 µs.
    reinsert_subtrees(bvh, std::clamp<std::size_t>(bvh.nodes.size() / 16, 16, 4096), max_triangle_bvh_depth);
    return bvh;
}

Bvh build_box_bvh(std::span<const Bounds> boxes) {
    std::vector<RTCBuildPrimitive> primitives;
    primitives.reserve(boxes.size());
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        if (is_buildable(boxes[i])) primitives.push_back(primitive_of(boxes[i], i));
    }
    RTCBuildArguments arguments = rtcDefaultBuildArguments();
    arguments.maxDepth = max_box_bvh_depth;
    arguments.maxLeafSize = 1;
    return build(std::move(primitives), arguments);
}

} // namespace angara::engine
