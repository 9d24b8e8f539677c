// The upper level of the geometry: the instances, their BVH, and every object's surfaces.
#pragma once

#include "controller/flush_faces.h"
#include "controller/inputmap/object_values.h"
#include "controller/instance_tree.h"
#include "controller/instances.h"

namespace angara::engine {

class TopLevel {
public:
    /// It refers to all of these but `known` and `motion`. `origin` is as in `gpu::GeometryLayout`.
    TopLevel(const Scene& scene, const Placements& placed, const std::vector<std::uint32_t>& group_of,
             const CompiledMeshes& meshes, const CompiledMaterials& materials, const KnownGeometry& known,
             const vec3& origin, MotionArena& motion);

    /// Follows the new transforms of these objects, which were and are well conditioned. Returns false, and is then of
    /// no further use, where that takes a new `TopLevel`.
    bool move(std::span<const std::uint32_t> moved);

    gpu::GeometryLayout layout() const;
    const std::vector<PlacedSurface>& surfaces() const { return surfaces_; }

    /// Only where the scene has graphs.
    ObjectValues object_values(std::uint32_t surface) const;

    /// The objects arena. As `PagedArena::share`.
    Segments share_records(const Segments& previous) { return arena_.share(previous); }
    /// It follows the meshes in the geometry arena.
    InstanceTree& tree() { return tree_.value(); }

private:
    struct Object {
        std::uint32_t instance = WORLD_INSTANCE, first_surface = 0;
        /// About its largest coordinate, and the largest rounding error on the way into its space.
        float magnitude = 0, rounding = 0;
    };

    struct Records;

    void add(std::uint32_t index, Records& records, MotionArena& motion);
    /// Returns `gpu::Surface::to_object`.
    std::uint32_t add_object_space(std::uint32_t index, Records& records) const;
    gpu::float4 location(std::uint32_t index) const;
    /// Sets the transforms of its record, and its magnitude and rounding. Returns its box.
    Bounds place(std::uint32_t index, gpu::Instance& instance);
    std::uint32_t surface_offset(std::uint32_t surface) const;
    void mark_backing(std::uint32_t object);
    bool follow_backing(std::span<const std::uint32_t> moved, std::span<const Bounds> touched);

    const Scene& scene_;
    const std::vector<Placement>& placements_;
    const std::vector<std::uint32_t>& group_of_;
    const CompiledMeshes& meshes_;
    const CompiledMaterials& materials_;
    vec3 origin_;

    std::vector<Object> objects_;
    std::vector<PlacedSurface> surfaces_;
    /// The largest of all surfaces.
    float vertex_rounding_ = 0;
    PagedArena arena_;
    /// Offsets in `arena_`.
    std::uint32_t instance_records_ = 0, surface_records_ = 0, hidden_solids_ = NO_INDEX;
    std::optional<InstanceTree> tree_;
    /// By material: whether it matters that other faces lie against its back.
    std::vector<bool> cares_for_backing_;
    /// Only where some surface cares.
    std::optional<FlushFaces> faces_;
};

} // namespace angara::engine
