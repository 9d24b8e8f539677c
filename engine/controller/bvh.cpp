#include "controller/bvh.h"

#include <memory>
#include <new>

#include <embree3/rtcore.h>
#include <tbb/parallel_invoke.h>

#include "base/error.h"

namespace angara::engine {
namespace {

constexpr unsigned max_leaf_size = 8;
/// Embree drops what lies beyond about 1.8e18.
constexpr float max_coordinate = 1e18f;

/// A node of Embree's making. Leaves have no children.
struct BuildNode {
    std::array<BuildNode*, 2> children{};
    /// A leaf's box and items.
    Bounds bounds;
    std::uint32_t* items = nullptr;
    /// In the whole subtree.
    std::uint32_t node_count = 0, entry_count = 0;
};

Bounds box_of(const Triangle& triangle) {
    Bounds box;
    for (const vec3& vertex : triangle) box.grow(vertex);
    return box;
}

Bounds box_of(const RTCBuildPrimitive& p) {
    return {{p.lower_x, p.lower_y, p.lower_z}, {p.upper_x, p.upper_y, p.upper_z}};
}

RTCBuildPrimitive primitive_of(const Bounds& box, std::size_t item) {
    return {box.low.x, box.low.y, box.low.z, 0, box.high.x, box.high.y, box.high.z, static_cast<unsigned>(item)};
}

float magnitude(const Bounds& box) { return max_component(glm::max(glm::abs(box.low), glm::abs(box.high))); }

void* create_node(RTCThreadLocalAllocator allocator, unsigned /*children*/, void* /*triangles*/) {
    return new (rtcThreadLocalAlloc(allocator, sizeof(BuildNode), alignof(BuildNode))) BuildNode;
}

/// Embree calls this once the children are complete.
void set_children(void* parent, void** children, unsigned count, void* /*triangles*/) {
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
void ignore_bounds(void* /*node*/, const RTCBounds** /*bounds*/, unsigned /*count*/, void* /*triangles*/) {}

void* create_leaf(RTCThreadLocalAllocator allocator, const RTCBuildPrimitive* primitives, std::size_t count,
                  void* triangles) {
    auto* leaf = static_cast<BuildNode*>(create_node(allocator, 0, nullptr));
    leaf->items = static_cast<std::uint32_t*>(
        rtcThreadLocalAlloc(allocator, count * sizeof(std::uint32_t), alignof(std::uint32_t)));
    leaf->entry_count = static_cast<std::uint32_t>(count);
    for (std::size_t i = 0; i < count; ++i) {
        leaf->items[i] = primitives[i].primID;
        const Bounds box = box_of(primitives[i]);
        // Clipping, the box test and the triangle test all err in proportion to the whole triangle's coordinates.
        const Bounds whole =
            triangles != nullptr ? box_of(static_cast<const Triangle*>(triangles)[leaf->items[i]]) : box;
        const float padding = 0x1p-21f * magnitude(whole);
        leaf->bounds.grow(Bounds{box.low - padding, box.high + padding});
    }
    return leaf;
}

void split_triangle(const RTCBuildPrimitive* primitive, unsigned dimension, float plane, RTCBounds* left,
                    RTCBounds* right, void* triangles) {
    const Triangle& triangle = static_cast<const Triangle*>(triangles)[primitive->primID];
    const auto axis = static_cast<int>(dimension);
    Bounds below, above;
    for (std::size_t i = 0; i < 3; ++i) {
        const vec3& from = triangle[i];
        const vec3& to = triangle[i == 2 ? 0 : i + 1];
        const float start = from[axis], end = to[axis];
        if (start <= plane) below.grow(from);
        if (start >= plane) above.grow(from);
        if ((start < plane && plane < end) || (end < plane && plane < start)) {
            const vec3 crossing = from + (to - from) * ((plane - start) / (end - start));
            below.grow(crossing);
            above.grow(crossing);
        }
    }
    const Bounds piece = box_of(*primitive);
    const auto within_piece = [&](const Bounds& box) {
        const vec3 low = glm::max(box.low, piece.low), high = glm::min(box.high, piece.high);
        return RTCBounds{low.x, low.y, low.z, 0, high.x, high.y, high.z, 0};
    };
    *left = within_piece(below);
    *right = within_piece(above);
}

struct Subtree {
    std::uint32_t reference = BVH_NOTHING;
    Bounds bounds;
};

/// Depth first, so that a node's first child follows it in memory.
Subtree flatten(const BuildNode& node, std::uint32_t first_node, std::uint32_t first_entry, Bvh& bvh) {
    if (node.children[0] == nullptr) {
        for (std::uint32_t i = 0; i < node.entry_count; ++i)
            bvh.entries[first_entry + i] = {node.items[i], i + 1 == node.entry_count};
        return {BVH_LEAF | first_entry, node.bounds};
    }
    const BuildNode& left = *node.children[0];
    Subtree first, second;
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
    bvh.nodes[first_node] = make_node(first.bounds, first.reference, second.bounds, second.reference);
    first.bounds.grow(second.bounds);
    return {first_node, first.bounds};
}

/// One for the process, since making one takes milliseconds. It holds no state that reaches a result.
RTCDevice embree() {
    static RTCDevice device = rtcNewDevice(nullptr);
    if (device == nullptr) fail(ErrorKind::internal, "Embree cannot start on this processor");
    return device;
}

Bvh build(std::vector<RTCBuildPrimitive> primitives, std::size_t count, RTCBuildArguments arguments) {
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
    primitives = {};
    Bvh bvh;
    bvh.nodes.resize(root->node_count);
    bvh.entries.resize(root->entry_count);
    const Subtree tree = flatten(*root, 0, 0, bvh);
    bvh.root = tree.reference;
    bvh.bounds = tree.bounds;
    return bvh;
}

} // namespace

bool is_proper(const Triangle& triangle) {
    for (const vec3& vertex : triangle) {
        if (!(std::abs(vertex.x) < max_coordinate && std::abs(vertex.y) < max_coordinate &&
              std::abs(vertex.z) < max_coordinate))
            return false;
    }
    const dvec3 corner{triangle[0]};
    return glm::cross(dvec3{triangle[1]} - corner, dvec3{triangle[2]} - corner) != dvec3{0};
}

gpu::BvhNode make_node(const Bounds& first, std::uint32_t first_child, const Bounds& second,
                       std::uint32_t second_child) {
    const auto axis = [&](int i) { return gpu::float4{first.low[i], first.high[i], second.low[i], second.high[i]}; };
    return {axis(0), axis(1), axis(2), {first_child, second_child, 0, 0}};
}

Bvh build_triangle_bvh(std::span<const Triangle> triangles) {
    // The room beyond the triangles is what spatial splits may use.
    std::vector<RTCBuildPrimitive> primitives(triangles.size() + triangles.size() * 3 / 10);
    std::size_t count = 0;
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        if (is_proper(triangles[i])) primitives[count++] = primitive_of(box_of(triangles[i]), i);
    }
    RTCBuildArguments arguments = rtcDefaultBuildArguments();
    arguments.buildQuality = RTC_BUILD_QUALITY_HIGH;
    arguments.maxDepth = BVH_MESH_DEPTH;
    arguments.maxLeafSize = max_leaf_size;
    arguments.splitPrimitive = split_triangle;
    arguments.userPtr = const_cast<Triangle*>(triangles.data());
    return build(std::move(primitives), count, arguments);
}

Bvh build_box_bvh(std::span<const Bounds> boxes) {
    std::vector<RTCBuildPrimitive> primitives;
    primitives.reserve(boxes.size());
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        if (!boxes[i].empty() && magnitude(boxes[i]) < max_coordinate) primitives.push_back(primitive_of(boxes[i], i));
    }
    RTCBuildArguments arguments = rtcDefaultBuildArguments();
    arguments.maxDepth = BVH_TOP_DEPTH;
    arguments.maxLeafSize = 1;
    const std::size_t count = primitives.size();
    return build(std::move(primitives), count, arguments);
}

} // namespace angara::engine
