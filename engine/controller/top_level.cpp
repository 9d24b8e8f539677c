#include "controller/top_level.h"

#include <algorithm>
#include <utility>

#include <glm/matrix.hpp>

#include "controller/boxes.h"
#include "controller/object_records.h"
#include "controller/ray_visibility.h"

namespace angara::engine {
namespace {

template <typename Record>
constexpr std::uint32_t units_of = sizeof(Record) / Arena::unit;

constexpr std::uint32_t max_emitters = 0x3fffffff;

using Rows = std::array<gpu::float4, 3>;

/// What lies at `gpu::Surface::to_object`.
struct ObjectSpace {
    Rows to_object;
    gpu::ObjectInfo info;
};
static_assert(offsetof(ObjectSpace, info) == OBJECT_INFO_OFFSET * Arena::unit);

Rows to_object_space(const dmat4& transform) {
    Rows rows;
    store_rows(is_well_conditioned(transform) ? glm::inverse(transform) : dmat4{1}, rows.data());
    return rows;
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

bool is_flattened(const Placement& object, std::uint32_t group) {
    return group == world_group || !can_be_instance(object.transform);
}

} // namespace

/// What is gathered while the objects are added. The first instance is the world's.
struct TopLevel::Records {
    Arena arena;
    std::vector<gpu::Instance> instances = {gpu::Instance{}};
    std::vector<Bounds> boxes = {Bounds{}};
    std::vector<gpu::Surface> surfaces;
    std::uint64_t emitters = 0;
    /// Only where materials have graphs.
    std::optional<ObjectRecords> for_graphs;
};

TopLevel::TopLevel(const Scene& scene, const Placements& placed, const std::vector<std::uint32_t>& group_of,
                   const CompiledMeshes& meshes, const CompiledMaterials& materials, const KnownGeometry& known,
                   const vec3& origin, MotionArena& motion)
    : scene_(scene), placements_(placed.objects), group_of_(group_of), meshes_(meshes), materials_(materials),
      origin_(origin), objects_(placed.objects.size()), cares_for_backing_(materials.materials.size()) {
    const std::vector<Placement>& objects = placed.objects;
    Records records;
    if (materials.graphs.any())
        records.for_graphs.emplace(scene, placed, known, materials.attribute_names, records.arena);
    // The world's objects come first, since its surfaces are numbered from 0.
    for (const bool world : {true, false}) {
        for (std::uint32_t i = 0; i < objects.size(); ++i) {
            if ((group_of[i] == world_group) == world) add(i, records, motion);
        }
    }
    if (records.instances.size() >= BVH_NOTHING - BVH_INSTANCE)
        fail(ErrorKind::device, "the scene has more than {} instances", BVH_NOTHING - BVH_INSTANCE - 1);
    if (const std::vector<std::uint32_t> masks = hidden_solids(records.surfaces, materials); !masks.empty())
        hidden_solids_ = records.arena.append(masks);
    instance_records_ = records.arena.append(std::exchange(records.instances, {}));
    surface_records_ = records.arena.append(std::exchange(records.surfaces, {}));
    arena_ = {0, std::exchange(records.arena, {})};
    const CompiledGroup& world = meshes.groups[world_group];
    tree_.emplace(std::move(records.boxes), BvhChild{world.root, world.bounds}, meshes.end);

    for (std::uint32_t m = 0; m < cares_for_backing_.size(); ++m)
        cares_for_backing_[m] = cares_for_backing(material_at(scene, m), materials.materials[m]);
    for (const bool in_world : {true, false}) {
        for (std::uint32_t i = 0; i < objects.size(); ++i) {
            if ((group_of[i] == world_group) == in_world) mark_backing(i);
        }
    }
}

void TopLevel::add(std::uint32_t index, Records& records, MotionArena& motion) {
    const Placement& object = placements_[index];
    const CompiledGroup& group = meshes_.groups[group_of_[index]];
    const bool in_world = group_of_[index] == world_group;
    objects_[index].first_surface = static_cast<std::uint32_t>(surfaces_.size());
    gpu::Instance instance{.root = group.root, .first_surface = in_world ? 0 : objects_[index].first_surface};
    const Bounds box = place(index, instance);
    if (!in_world) {
        instance.track = motion.add_track(object.keys);
        objects_[index].instance = static_cast<std::uint32_t>(records.instances.size());
        records.instances.push_back(instance);
        records.boxes.push_back(box);
    }
    const std::uint32_t to_object = add_object_space(index, records);

    const std::vector<MeshPart>& parts = scene_.meshes[object.item].parts;
    for (std::uint32_t p = 0; p < parts.size(); ++p) {
        const CompiledGroup::Part& compiled = group.parts[surfaces_.size() - instance.first_surface];
        const CompiledMaterial& material = materials_.materials[material_index(scene_, parts[p])];
        const auto in_shell = materials_.shell_records.find({index, p});
        const bool is_sampled = material.emits && can_be_sampled(*parts[p].geometry);
        const std::uint32_t first_emitter = is_sampled ? static_cast<std::uint32_t>(records.emitters) : NO_INDEX;
        if (is_sampled) records.emitters += parts[p].geometry->triangles.size();
        if (records.emitters > max_emitters)
            fail(ErrorKind::device, "the scene has more than {} emissive triangles", max_emitters);
        records.surfaces.push_back({in_shell != materials_.shell_records.end() ? in_shell->second : material.offset,
                                    compiled.flags | object.hidden_from << SURFACE_HIDDEN_FROM, compiled.first_triangle,
                                    compiled.attributes, first_emitter, index, to_object, compiled.rounding});
        vertex_rounding_ = std::max(vertex_rounding_, compiled.rounding);
        surfaces_.push_back(
            {index, &parts[p], compiled.first_triangle, first_emitter, is_flattened(object, group_of_[index])});
    }
}

std::uint32_t TopLevel::add_object_space(std::uint32_t index, Records& records) const {
    if (!records.for_graphs) return NO_INDEX;
    const Placement& object = placements_[index];
    const bool is_rewound = is_flattened(object, group_of_[index]) && mirrors(object.transform);
    ObjectSpace space{to_object_space(object.transform), records.for_graphs->add(object, is_rewound)};
    space.info.location = location(index);
    space.info.instance = objects_[index].instance;
    space.info.first_surface = objects_[index].first_surface;
    return records.arena.append(std::vector{space});
}

gpu::float4 TopLevel::location(std::uint32_t index) const {
    return pack(dvec3{placements_[index].transform[3]} + dvec3{origin_});
}

Bounds TopLevel::place(std::uint32_t index, gpu::Instance& instance) {
    const Placement& object = placements_[index];
    const CompiledGroup& group = meshes_.groups[group_of_[index]];
    const dmat4 transform = is_flattened(object, group_of_[index]) ? dmat4{1} : object.transform;
    std::ranges::copy(to_object_space(transform), std::begin(instance.to_object));
    store_rows(transform, std::begin(instance.to_world));
    instance.handedness = mirrors(transform) ? -1 : 1;

    objects_[index].magnitude = placed_magnitude(group, transform);
    // The ray is rounded on its way into an instance's space, where nothing shows how far out it was.
    objects_[index].rounding = collapses(transform) ? 0 : CLEARANCE_SHARE * max_component(glm::abs(vec3{transform[3]}));

    Bounds box = transformed(group.bounds, transform);
    for (const dmat4& key : object.keys) box.grow(transformed(group.bounds, key));
    return box;
}

ObjectValues TopLevel::object_values(std::uint32_t surface) const {
    const gpu::ObjectInfo info =
        arena_.read<ObjectSpace>(arena_.read<gpu::Surface>(surface_offset(surface)).to_object).info;
    ObjectValues values{xyz(info.generated_scale), xyz(info.generated_offset), info.random};
    const std::vector<std::string>& names = materials_.attribute_names;
    for (std::uint32_t i = 0; info.constants != NO_INDEX && i < names.size(); ++i)
        values.attributes[names[i]] = arena_.read<vec4>(info.constants + i);
    return values;
}

bool TopLevel::move(std::span<const std::uint32_t> moved) {
    InstanceTree& tree = tree_.value();
    std::vector<InstanceTree::Move> moves;
    std::vector<Bounds> touched;
    for (const std::uint32_t index : moved) {
        const std::uint32_t number = objects_[index].instance;
        if (number == WORLD_INSTANCE || !tree.holds(number)) return false;
        const std::uint32_t offset = instance_records_ + number * units_of<gpu::Instance>;
        auto instance = arena_.read<gpu::Instance>(offset);
        const Bounds box = place(index, instance);
        if (!is_buildable(box)) return false;
        arena_.write(offset, instance);
        const auto surface = arena_.read<gpu::Surface>(surface_offset(objects_[index].first_surface));
        if (surface.to_object != NO_INDEX) {
            auto space = arena_.read<ObjectSpace>(surface.to_object);
            std::ranges::copy(instance.to_object, space.to_object.begin());
            space.info.location = location(index);
            arena_.write(surface.to_object, space);
        }
        moves.push_back({number, box});
        touched.insert(touched.end(), {tree.box(number), box});
    }
    tree.move(moves);
    return !faces_ || follow_backing(moved, touched);
}

gpu::GeometryLayout TopLevel::layout() const {
    float rounding = vertex_rounding_, largest = 0;
    for (const Object& object : objects_) {
        rounding = std::max(rounding, object.rounding);
        largest = std::max(largest, object.magnitude);
    }
    gpu::GeometryLayout layout{};
    layout.root = tree_.value().root();
    // Both leave room for a ray that meets the faces at a slant.
    layout.sheet_reach = 16 * rounding;
    layout.solid_reach = 16 * (rounding + CLEARANCE_SHARE * largest);
    layout.blocks_per_buffer = max_blocks / GEOMETRY_BUFFERS;
    layout.instances = instance_records_;
    layout.surfaces = surface_records_;
    layout.hidden_solids = hidden_solids_;
    return layout;
}

std::uint32_t TopLevel::surface_offset(std::uint32_t surface) const {
    return surface_records_ + surface * units_of<gpu::Surface>;
}

void TopLevel::mark_backing(std::uint32_t object) {
    const std::uint32_t first = objects_[object].first_surface;
    for (std::uint32_t s = first; s < surfaces_.size() && surfaces_[s].object == object; ++s) {
        PlacedSurface& surface = surfaces_[s];
        if (!cares_for_backing_[material_index(scene_, *surface.part)]) continue;
        if (!faces_) faces_.emplace(scene_, placements_, group_of_, meshes_);
        if (faces_->is_backed({object, s - first}) == surface.backed) continue;
        surface.backed = !surface.backed;
        auto record = arena_.read<gpu::Surface>(surface_offset(s));
        record.flags ^= SURFACE_BACKED;
        arena_.write(surface_offset(s), record);
    }
}

/// `touched` holds the boxes where the objects were, and where they are.
bool TopLevel::follow_backing(std::span<const std::uint32_t> moved, std::span<const Bounds> touched) {
    FlushFaces& faces = faces_.value();
    if (!faces.follow(moved)) return false;
    // More than any `flush_tolerance` in the scene.
    const float reach = (4 * MODELLING_SHARE / CLEARANCE_SHARE / 16) * layout().solid_reach;
    std::set<std::uint32_t> near{moved.begin(), moved.end()};
    for (const Bounds& box : touched) faces.add_instances_near(padded(box, reach), near);
    for (const PlacedSurface& surface : surfaces_) {
        if (group_of_[surface.object] != world_group) break;
        if (cares_for_backing_[material_index(scene_, *surface.part)]) near.insert(surface.object);
    }
    const auto self_backed = faces.self_backed();
    for (const std::uint32_t object : near) mark_backing(object);
    // The answer for one instance then stands for others, which were not looked at.
    return faces.self_backed() == self_backed;
}

} // namespace angara::engine
