// Which objects are instanced.
#pragma once

#include <algorithm>
#include <vector>

#include "controller/materials.h"
#include "controller/meshes.h"
#include "controller/motion_arena.h"

namespace angara::engine {

inline constexpr std::uint32_t world_group = 0;

/// No ray enters a collapsed instance, and a flattened copy would take memory for nothing.
inline bool can_be_instance(const dmat4& transform) { return is_well_conditioned(transform) || collapses(transform); }

inline bool has_round_part(const Mesh& mesh) {
    return std::ranges::any_of(mesh.parts, [](const MeshPart& part) { return part.geometry->is_round(); });
}

/// Whether light samples can be aimed at it where it emits. Otherwise only paths that hit it find its light.
inline bool can_be_sampled(const Geometry& geometry) { return !geometry.is_round() && geometry.keys.empty(); }

/// How a scene's objects are shared out among lower-level BVHs. It follows from the scene alone, since it changes
/// rounding.
struct Grouping {
    /// The first is the world's: every object that stands still and whose mesh is used once and has only triangles,
    /// with its transform applied.
    std::vector<Group> groups;
    /// For each object.
    std::vector<std::uint32_t> group_of;
};

Grouping group_objects(const Scene& scene, const std::vector<Placement>& objects);

/// A gpu::Surface, as the host knows it.
struct PlacedSurface {
    std::uint32_t object = 0;
    const MeshPart* part = nullptr;
    std::uint32_t first_triangle = 0, first_emitter = NO_INDEX;
    /// Its vertices were transformed on the host.
    bool flattened = false;
    /// As SURFACE_BACKED.
    bool backed = false;
};

} // namespace angara::engine
