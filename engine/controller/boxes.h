// Questions that the host asks of boxes, and of trees of them.
#pragma once

#include "controller/bvh.h"
#include "controller/objects.h"

namespace angara::engine {

/// The share of its coordinates by which a leaf's box is padded.
inline constexpr float leaf_padding = 0x1p-21f;

/// The largest coordinate.
inline float magnitude(const Bounds& box) { return max_component(glm::max(glm::abs(box.low), glm::abs(box.high))); }

inline Bounds padded(const Bounds& box, float padding) { return {box.low - padding, box.high + padding}; }

inline bool overlap(const Bounds& a, const Bounds& b) {
    return glm::all(glm::lessThanEqual(a.low, b.high)) && glm::all(glm::lessThanEqual(b.low, a.high));
}

/// Empty where the transform collapses.
inline Bounds transformed(const Bounds& box, const dmat4& transform) {
    Bounds result;
    if (box.empty() || collapses(transform)) return result;
    for (int corner = 0; corner < 8; ++corner) {
        result.grow(
            transform_point(transform, glm::mix(box.low, box.high, glm::bvec3{corner & 1, corner & 2, corner & 4})));
    }
    return result;
}

/// Whether `build_box_bvh` gives it a leaf, and the box of that leaf.
inline bool is_buildable(const Bounds& box) { return !box.empty() && magnitude(box) < max_coordinate; }
inline Bounds leaf_box(const Bounds& box) { return padded(box, leaf_padding * magnitude(box)); }

inline Bounds first_box(const gpu::BvhNode& n) { return {{n.x.x, n.y.x, n.z.x}, {n.x.y, n.y.y, n.z.y}}; }
inline Bounds second_box(const gpu::BvhNode& n) { return {{n.x.z, n.y.z, n.z.z}, {n.x.w, n.y.w, n.z.w}}; }

/// Calls `visit` with the payload of each leaf below `reference` that may overlap the box, until it returns true.
/// Returns whether it did. `node_at` gives the node for a reference.
template <typename NodeAt, typename Visit>
bool any_leaf(std::uint32_t reference, const Bounds& box, const NodeAt& node_at, const Visit& visit) {
    if (reference >= BVH_LEAF) return reference != BVH_NOTHING && visit(reference & BVH_PAYLOAD);
    const gpu::BvhNode& node = node_at(reference);
    return (overlap(box, first_box(node)) && any_leaf(node.children.x, box, node_at, visit)) ||
           (overlap(box, second_box(node)) && any_leaf(node.children.y, box, node_at, visit));
}

/// The same for the items of a tree from `build_box_bvh`.
template <typename Visit>
bool any_item(const Bvh& bvh, const Bounds& box, const Visit& visit) {
    const auto node_at = [&](std::uint32_t reference) -> const gpu::BvhNode& { return bvh.nodes[reference]; };
    return any_leaf(bvh.root, box, node_at, [&](std::uint32_t entry) { return visit(bvh.entries[entry].item); });
}

} // namespace angara::engine
