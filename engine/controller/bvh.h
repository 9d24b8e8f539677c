#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/math.h"
#include "shared/geometry.h"

namespace angara::engine {

/// Embree drops what lies beyond about 1.8e18.
inline constexpr float max_coordinate = 1e18f;

using Triangle = std::array<vec3, 3>;

inline Bounds bounds_of(const Triangle& triangle) {
    Bounds box;
    for (const vec3& vertex : triangle) box.grow(vertex);
    return box;
}

/// A binary tree that has no place in an arena yet. A reference is a node's index, or BVH_LEAF with a position in
/// `entries`.
struct Bvh {
    struct Entry {
        std::uint32_t item;
        bool ends_leaf;
    };

    std::vector<gpu::BvhNode> nodes;
    std::vector<Entry> entries;
    std::uint32_t root = BVH_NOTHING;
    /// Padded, as all its boxes are, by the rounding errors of traversal.
    Bounds bounds;
};

/// With spatial splits. Leaves out triangles that have no area or are not finite.
Bvh build_triangle_bvh(std::span<const Triangle> triangles);

/// The most entries in a tree over this many triangles. It has fewer nodes.
std::size_t most_bvh_entries(std::size_t triangles);

/// With one box to a leaf. Leaves out empty boxes.
Bvh build_box_bvh(std::span<const Bounds> boxes);

gpu::BvhNode make_node(const Bounds& first, std::uint32_t first_child, const Bounds& second,
                       std::uint32_t second_child);

/// Whether a ray can hit it.
bool is_proper(const Triangle& triangle);

} // namespace angara::engine
