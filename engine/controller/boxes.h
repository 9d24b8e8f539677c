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

inline Bounds united(Bounds a, const Bounds& b) {
    a.grow(b);
    return a;
}

inline double half_area(const Bounds& box) {
    const dvec3 size{box.size()};
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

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

/// Calls `visit` with each item of a tree from `build_box_bvh` that may overlap the box, until it returns true. Returns
/// whether it did.
template <typename Visit>
bool any_item(const Bvh& bvh, const Bounds& box, const Visit& visit) {
    const auto search = [&](const auto& self, std::uint32_t reference) -> bool {
        if (reference >= BVH_LEAF) return reference != BVH_NOTHING && visit(bvh.entries[reference - BVH_LEAF].item);
        const auto& [first, second] = bvh.nodes[reference];
        return (overlap(box, first.box) && self(self, first.reference)) ||
               (overlap(box, second.box) && self(self, second.reference));
    };
    return search(search, bvh.root);
}

} // namespace angara::engine
