// The lower level of the geometry: triangles, and a BVH for each group of them.
#pragma once

#include <memory>
#include <vector>

#include "controller/arena.h"
#include "controller/bvh.h"
#include "scene/mesh.h"

namespace angara::engine {

/// One mesh part within a group.
struct GroupPart {
    std::shared_ptr<const Geometry> geometry;
    /// To the group's space.
    dmat4 transform{1};
    /// Traversal must ask its material about each hit.
    bool filtered = false;
    /// Paths may pass through it.
    bool passable = false;
    bool operator==(const GroupPart&) const = default;
};

/// What one lower-level BVH holds.
struct Group {
    std::vector<GroupPart> parts;
    /// It gets room for the largest tree that its triangles can have, so that its neighbours stay put as it deforms.
    bool may_deform = false;
};

struct CompiledGroup {
    struct Part {
        /// As in gpu::Surface.
        std::uint32_t first_triangle = 0, extras = NO_INDEX, flags = 0;
        float rounding = 0;
    };

    /// Values within `tree`'s arena.
    struct Array {
        std::uint32_t offset = 0, count = 0;
    };

    /// What it was made from, and so when it can be used again.
    std::vector<GroupPart> source;
    std::uint32_t root = BVH_NOTHING;
    Bounds bounds;
    /// The largest coordinate of its triangles. Unlike `bounds`, it does not depend on the tree.
    float magnitude = 0;
    std::vector<Part> parts;
    std::uint32_t first_triangle = 0;
    /// `tree` holds the triangles' extras too.
    Segment attributes, tree;
    Array nodes, leaves;
};

/// The geometry buffer begins with the first group's tree. Then come all attributes, which kernels read as one array,
/// and the other trees. So the first group's segments keep their places whatever becomes of the others.
struct CompiledMeshes {
    std::vector<CompiledGroup> groups;
    Segments segments;
    /// Offsets in the buffer.
    std::uint32_t attributes = 0, end = 0;
};

/// Builds only the groups that `previous` lacks. The result does not depend on it.
CompiledMeshes compile_meshes(const std::vector<Group>& groups, const CompiledMeshes& previous);

/// A triangle's vertex indices in the order that kernels see. Two change places where a transform that mirrors is
/// applied to the vertices, so that the front stays the front.
inline uvec3 wound(const uvec3& corners, bool mirrored) {
    return mirrored ? uvec3{corners.x, corners.z, corners.y} : corners;
}

} // namespace angara::engine
