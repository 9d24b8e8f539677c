#include "controller/instances.h"

#include <glm/matrix.hpp>

#include "controller/boxes.h"
#include "controller/flush_faces.h"

namespace angara::engine {
namespace {

constexpr std::uint32_t world_group = 0;

/// No ray enters a collapsed instance, and a flattened copy would take memory for nothing.
bool can_be_instance(const dmat4& transform) { return is_well_conditioned(transform) || collapses(transform); }

dmat4 to_object_space(const dmat4& transform) {
    return is_well_conditioned(transform) ? glm::inverse(transform) : dmat4{1};
}

/// About the largest coordinate that the group has in world space.
float placed_magnitude(const CompiledGroup& group, const dmat4& transform) {
    const vec3 corner{group.magnitude};
    const Bounds box = transformed({-corner, corner}, transform);
    return magnitude(box) < max_coordinate ? magnitude(box) : 0;
}

/// Whether it matters, beyond what traversal finds by itself, that the back of a surface lies against another.
bool cares_for_backing(const Material& material, const CompiledMaterial& compiled) {
    return !material.interior && (material.alpha_mode != AlphaMode::opaque || is_clear(material) ||
                                  (compiled.emits && material.double_sided));
}

class InstanceCompiler {
public:
    InstanceCompiler(const Scene& scene, const CompiledMeshes& meshes, const CompiledMaterials& materials,
                     MotionArena& motion)
        : scene_(scene), meshes_(meshes), materials_(materials), motion_(motion), base_(meshes.end) {
        instances_.emplace_back();
        boxes_.emplace_back();
    }

    /// All of the world's objects must come before any other, since its surfaces are numbered from 0.
    void add(std::uint32_t index, const Placement& object, std::uint32_t group_index) {
        const CompiledGroup& group = meshes_.groups[group_index];
        const bool in_world = group_index == world_group, flattened = in_world || !can_be_instance(object.transform);
        const std::size_t first_surface = in_world ? 0 : surfaces_.size();
        if (!in_world) {
            const dmat4 transform = flattened ? dmat4{1} : object.transform;
            gpu::Instance& instance = instances_.emplace_back();
            store_rows(to_object_space(transform), std::begin(instance.to_object));
            store_rows(transform, std::begin(instance.to_world));
            instance.root = group.root;
            instance.first_surface = static_cast<std::uint32_t>(first_surface);
            instance.handedness = mirrors(transform) ? -1 : 1;
            instance.track = motion_.add_track(object.keys);
            Bounds& box = boxes_.emplace_back(transformed(group.bounds, transform));
            for (const dmat4& key : object.keys) box.grow(transformed(group.bounds, key));
        }
        magnitude_ = std::max(magnitude_, placed_magnitude(group, flattened ? dmat4{1} : object.transform));
        // The ray is rounded on its way into an instance's space, where nothing shows how far out it was.
        if (!flattened && !collapses(object.transform))
            rounding_ = std::max(rounding_, CLEARANCE_SHARE * max_component(glm::abs(vec3{object.transform[3]})));
        const std::uint32_t to_object = materials_.graph_inputs > 0 ? add_object_space(object.transform) : NO_INDEX;

        for (const MeshPart& part : scene_.meshes[object.item].parts) {
            const CompiledGroup::Part& compiled = group.parts[surfaces_.size() - first_surface];
            const CompiledMaterial& material = materials_.materials[material_index(scene_, part)];
            const ObjectPart which{index, static_cast<std::uint32_t>(&part - scene_.meshes[object.item].parts.data())};
            const auto in_shell = materials_.shell_records.find(which);
            const std::uint32_t first_emitter = material.emits ? static_cast<std::uint32_t>(emitters_) : NO_INDEX;
            if (material.emits) emitters_ += part.geometry->triangles.size();
            if (emitters_ > BVH_PAYLOAD)
                fail(ErrorKind::device, "the scene has more than {} emissive triangles", BVH_PAYLOAD);
            surfaces_.push_back({in_shell != materials_.shell_records.end() ? in_shell->second : material.offset,
                                 compiled.flags, compiled.first_triangle, compiled.extras, first_emitter, index,
                                 to_object, compiled.rounding});
            rounding_ = std::max(rounding_, compiled.rounding);
            result_.surfaces.push_back({index, &part, compiled.first_triangle, first_emitter, flattened});
        }
    }

    /// Call it once all objects are added.
    void mark_backed_surfaces(const std::vector<Placement>& objects, const std::vector<std::uint32_t>& group_of) {
        std::vector<bool> cares(materials_.materials.size());
        for (std::uint32_t m = 0; m < cares.size(); ++m)
            cares[m] = cares_for_backing(material_at(scene_, m), materials_.materials[m]);

        std::optional<FlushFaces> faces;
        for (std::size_t s = 0; s < surfaces_.size(); ++s) {
            PlacedSurface& surface = result_.surfaces[s];
            if (!cares[material_index(scene_, *surface.part)]) continue;
            if (!faces) faces.emplace(scene_, objects, group_of, meshes_);
            const MeshPart* first = scene_.meshes[objects[surface.object].item].parts.data();
            surface.backed = faces->is_backed({surface.object, static_cast<std::uint32_t>(surface.part - first)});
            if (surface.backed) surfaces_[s].flags |= SURFACE_BACKED;
        }
    }

    CompiledInstances finish() && {
        result_.layout.root = add_tree();
        // Both leave room for a ray that meets the faces at a slant.
        result_.layout.sheet_reach = 16 * rounding_;
        result_.layout.solid_reach = 16 * (rounding_ + CLEARANCE_SHARE * magnitude_);
        result_.layout.attributes = meshes_.attributes;
        result_.layout.instances = base_ + arena_.append(instances_);
        result_.layout.surfaces = base_ + arena_.append(surfaces_);
        result_.segment = {base_, std::make_shared<const Arena>(std::move(arena_))};
        return std::move(result_);
    }

private:
    std::uint32_t add_object_space(const dmat4& transform) {
        const std::uint32_t offset = arena_.allocate<gpu::float4>(3);
        store_rows(to_object_space(transform), arena_.at<gpu::float4>(offset));
        return base_ + offset;
    }

    /// The world's tree hangs beside the instances', so that a ray enters it without a change of space.
    std::uint32_t add_tree() {
        const CompiledGroup& world = meshes_.groups[world_group];
        // Room for hidden instances too, since a buffer that grows is uploaded whole.
        const std::uint32_t nodes = arena_.allocate<gpu::BvhNode>(boxes_.size() - 1);
        Bvh bvh = build_box_bvh(boxes_);
        if (bvh.root == BVH_NOTHING) return world.root;

        const auto placed = [&](std::uint32_t reference) -> std::uint32_t {
            if (reference < BVH_LEAF) return base_ + nodes + reference * (sizeof(gpu::BvhNode) / Arena::unit);
            return BVH_INSTANCE | bvh.entries[reference & BVH_PAYLOAD].item;
        };
        for (gpu::BvhNode& node : bvh.nodes) node.children = {placed(node.children.x), placed(node.children.y), 0, 0};
        if (world.root != BVH_NOTHING) {
            bvh.nodes.push_back(make_node(world.bounds, world.root, bvh.bounds, placed(bvh.root)));
            bvh.root = static_cast<std::uint32_t>(bvh.nodes.size() - 1);
        }
        std::copy(bvh.nodes.begin(), bvh.nodes.end(), arena_.at<gpu::BvhNode>(nodes));
        return placed(bvh.root);
    }

    const Scene& scene_;
    const CompiledMeshes& meshes_;
    const CompiledMaterials& materials_;
    MotionArena& motion_;
    std::uint32_t base_;
    Arena arena_;
    std::vector<gpu::Instance> instances_;
    std::vector<Bounds> boxes_;
    std::vector<gpu::Surface> surfaces_;
    std::uint64_t emitters_ = 0;
    /// The largest of all surfaces.
    float rounding_ = 0, magnitude_ = 0;
    CompiledInstances result_;
};

} // namespace

Grouping group_objects(const Scene& scene, const std::vector<Placement>& objects) {
    std::vector<std::uint32_t> uses(scene.meshes.size());
    for (const Placement& object : objects) ++uses[object.item];

    Grouping grouping{{Group{}}, {}};
    grouping.group_of.reserve(objects.size());
    const auto add_parts = [&](std::uint32_t group, std::uint32_t mesh, const dmat4& transform) {
        if (group == grouping.groups.size()) grouping.groups.emplace_back();
        for (const MeshPart& part : scene.meshes[mesh].parts) {
            const Material& material = material_at(scene, material_index(scene, part));
            grouping.groups[group].parts.push_back(
                {part.geometry, transform, is_filtered(material), is_passable(material)});
        }
        return group;
    };
    std::vector<std::uint32_t> group_of_mesh(scene.meshes.size(), NO_INDEX);
    for (const Placement& object : objects) {
        const auto new_group = static_cast<std::uint32_t>(grouping.groups.size());
        std::uint32_t group = group_of_mesh[object.item];
        if (!can_be_instance(object.transform) || (uses[object.item] == 1 && !object.moves)) {
            group = add_parts(object.moves ? new_group : world_group, object.item, object.transform);
        } else if (group == NO_INDEX) {
            group = group_of_mesh[object.item] = add_parts(new_group, object.item, dmat4{1});
        }
        grouping.groups[group].may_deform |= object.moves;
        grouping.group_of.push_back(group);
    }
    return grouping;
}

CompiledInstances compile_instances(const Scene& scene, const std::vector<Placement>& objects,
                                    const std::vector<std::uint32_t>& group_of, const CompiledMeshes& meshes,
                                    const CompiledMaterials& materials, MotionArena& motion) {
    InstanceCompiler compiler{scene, meshes, materials, motion};
    for (const bool world : {true, false}) {
        for (std::uint32_t i = 0; i < objects.size(); ++i) {
            if ((group_of[i] == world_group) == world) compiler.add(i, objects[i], group_of[i]);
        }
    }
    compiler.mark_backed_surfaces(objects, group_of);
    return std::move(compiler).finish();
}

} // namespace angara::engine
