// The lower level of the geometry: triangles, and a BVH for each group of them.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "controller/arena.h"
#include "controller/bvh.h"
#include "scene/mesh.h"

namespace angara::engine {

/// As many as references can reach.
inline constexpr std::uint32_t max_blocks = BVH_INSTANCE - BVH_LEAF;

/// The offset in the geometry arena at which a block begins.
inline std::uint64_t block_offset(std::uint64_t block) { return block * (GEOMETRY_BLOCK / Arena::unit); }

/// Throws where they are more than `max_blocks`.
void check_block_count(std::uint64_t blocks);

/// The numbers that it takes among all triangles. Curves and points take one for each position.
inline std::size_t primitive_count(const Geometry& geometry) {
    return geometry.triangles.size() + geometry.radii.size();
}

/// One mesh part within a group.
struct GroupPart {
    std::shared_ptr<const Geometry> geometry;
    /// To the group's space.
    dmat4 transform{1};
    /// Traversal must ask its material about each hit.
    bool filtered = false;
    /// Paths may pass through it.
    bool passable = false;
    /// Where its material reads tangents: the UV set that missing ones follow.
    std::optional<int> tangent_uv_set;
    bool operator==(const GroupPart&) const = default;
};

/// What one lower-level BVH holds.
struct Group {
    std::vector<GroupPart> parts;
    /// Its tree gets room to grow, so that its neighbours stay put as it deforms.
    bool may_deform = false;
};

struct CompiledGroup {
    struct Part {
        /// As in gpu::Surface.
        std::uint32_t first_triangle = 0, attributes = 0, flags = 0;
        float rounding = 0;
    };

    /// What it was made from, and so when it can be used again.
    std::vector<GroupPart> source;
    std::uint32_t root = BVH_NOTHING;
    /// Of the part of its tree that has no curves or points.
    std::uint32_t triangle_root = BVH_NOTHING;
    Bounds bounds;
    /// The largest coordinate of its triangles. Unlike `bounds`, it does not depend on the tree.
    float magnitude = 0;
    std::vector<Part> parts;
    std::uint32_t first_triangle = 0;
    /// Its attributes begin at this block. After them comes its tree: nodes, and then leaves.
    std::uint32_t first_block = 0;
    std::shared_ptr<const Arena> attributes, tree;
    std::uint32_t node_count = 0;

    std::uint32_t first_tree_block() const;

    /// The node or the pair at a block of the geometry arena.
    template <typename T>
    const T& at(std::uint32_t block) const {
        return tree->at<T>(0)[block - first_tree_block()];
    }
};

/// The geometry arena begins with the groups, in order. So the first keeps its place whatever becomes of the others.
struct CompiledMeshes {
    std::vector<CompiledGroup> groups;
    Segments segments;
    /// The first block after them.
    std::uint32_t end = 0;
};

/// Builds only the groups that `previous` and `resident` lack. The result does not depend on `previous`. All of
/// `resident` comes first in the arena, and its groups are used where they lie; no hit depends on that.
CompiledMeshes compile_meshes(const std::vector<Group>& groups, const CompiledMeshes& previous,
                              const CompiledMeshes& resident = {});

/// A triangle's vertex indices in the order that kernels see. Two change places where a transform that mirrors is
/// applied to the vertices, so that the front stays the front.
inline uvec3 wound(const uvec3& corners, bool mirrored) {
    return mirrored ? uvec3{corners.x, corners.z, corners.y} : corners;
}

} // namespace angara::engine
