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
    bool operator==(const GroupPart&) const = default;
};

/// What one lower-level BVH holds.
using Group = std::vector<GroupPart>;

struct CompiledGroup {
    struct Part {
        /// As in gpu::Surface.
        std::uint32_t first_triangle = 0, extras = NO_INDEX, flags = 0;
    };

    std::uint32_t root = BVH_NOTHING;
    Bounds bounds;
    std::vector<Part> parts;
};

struct CompiledMeshes {
    /// What it was made from, and so when it can be used again.
    std::vector<Group> source;
    std::vector<CompiledGroup> groups;
    /// It begins the geometry buffer.
    std::shared_ptr<const Arena> arena;
    std::uint32_t attributes = 0;
};

CompiledMeshes compile_meshes(std::vector<Group> groups);

/// A triangle's vertex indices in the order that kernels see. Two change places where a transform that mirrors is
/// applied to the vertices, so that the front stays the front.
inline uvec3 wound(const uvec3& corners, bool mirrored) {
    return mirrored ? uvec3{corners.x, corners.z, corners.y} : corners;
}

} // namespace angara::engine
