#include "controller/scene_controller.h"

#include <numeric>
#include <utility>

#include "angara/fields.h"
#include "base/side_by_side.h"
#include "base/stopwatch.h"
#include "controller/bsdf_tables.h"
#include "controller/compiled_scene.h"
#include "controller/decal/printer.h"
#include "controller/emitters.h"
#include "controller/glass.h"
#include "controller/graph_sky.h"
#include "controller/light/emitters.h"
#include "controller/light_range.h"
#include "controller/motion_vectors.h"
#include "controller/names.h"
#include "controller/origin.h"
#include "controller/ray_visibility.h"
#include "controller/scene_changes.h"
#include "controller/spares.h"
#include "controller/texture_planner.h"
#include "controller/top_level.h"
#include "controller/view.h"
#include "controller/volume/volumes.h"
#include "scene/decal.h"
#include "scene/lamp_emission.h"
#include "scene/vertex_motion.h"
#include "scene/visibility.h"

namespace angara::engine {
namespace {

Segment whole(Arena arena) { return {0, std::make_shared<const Arena>(std::move(arena))}; }

Segment lookup_tables() {
    Arena arena;
    auto* srgb = arena.at<float>(arena.allocate<float>(256));
    for (int i = 0; i < 256; ++i) srgb[i] = srgb_to_linear(static_cast<float>(i) / 255);
    static_assert(LOOKUP_SRGB == 0 && LOOKUP_BSDF == Arena::units_for(256 * sizeof(float)));
    const std::span<const float> tables = bsdf_tables();
    arena.append(std::vector<float>(tables.begin(), tables.end()));
    return whole(std::move(arena));
}

/// The order of the materials' records, which is that of first use. Unused ones come last.
std::vector<std::uint32_t> order_of_use(const CompiledMaterials& materials) {
    std::vector<std::uint32_t> order(materials.materials.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return materials.materials[i].offset; });
    return order;
}

/// See `PlacedLight::is_bent`.
bool is_bent(const Light& light, const dmat4& transform, const CompiledGlass& glass) {
    if (light.type == LightType::spot || used_profile(light) != nullptr)
        return glass.has_solid_in_cone(vec3{transform[3]}, light_axis(transform), beam_angle(light));
    const std::optional<gpu::Lamp> panel = is_panel(light.type) ? make_lamp({light, transform}) : std::nullopt;
    // A pane hardly moves a panel's beam.
    return panel && panel->spread_tangent > 0 &&
           glass.has_lens_in_beam(xyz(panel->position), xyz(panel->axis), std::atan(panel->spread_tangent),
                                  glm::length(xyz(panel->half_x)) + glm::length(xyz(panel->half_y)));
}

std::vector<PlacedLight> placed_lights(const Scene& scene, const Placements& placed, const LightGroups& groups,
                                       const CompiledGlass& glass, MotionArena& motion) {
    std::vector<PlacedLight> lights;
    lights.reserve(placed.lamps.size());
    for (const Placement& lamp : placed.lamps) {
        const Light& light = scene.lights[lamp.item];
        lights.push_back({light, lamp.transform, groups.index(light.light_group), motion.add_light_track(lamp),
                          is_bent(light, lamp.transform, glass)});
        hide_from_rays(lights.back().light, lamp.hidden_from);
    }
    return lights;
}

Bounds fog_bounds(const Fog& fog, Bounds geometry, const Placements& placed) {
    if (fog.bounds) return to_engine(*fog.bounds);
    geometry.grow(vec3{placed.view[3]});
    for (const Placement& lamp : placed.lamps) geometry.grow(vec3{lamp.transform[3]});
    return geometry;
}

/// Returns whether anything is blurred. Then kernels read the camera's keys even if it stands still.
bool add_camera_blur(const Scene& scene, const Placements& placed, MotionArena& arena, gpu::MotionLayout& layout) {
    std::vector<gpu::CameraRecord> keys = camera_keys(scene, placed);
    if (keys.empty() && !arena.has_tracks() && !has_vertex_keys(scene)) return false;
    if (keys.empty()) keys.assign(2, camera_record(scene, placed.view));
    layout.camera_keys = arena.append(keys);
    layout.camera_segments = static_cast<std::uint32_t>(keys.size() - 1);
    return true;
}

bool same_pattern(const Sky& a, const Sky& b) { return a.graph == b.graph && same_own_light(a, b); }

bool same_lamp(const PlacedLight& a, const PlacedLight& b) {
    const auto place = [](const PlacedLight& lamp) {
        return std::tie(lamp.transform, lamp.group, lamp.track, lamp.is_bent);
    };
    return place(a) == place(b) && equal_fields(light_fields, a.light, b.light) &&
           profile_of(a.light) == profile_of(b.light) && texture_of(a.light) == texture_of(b.light);
}

/// What the light tables follow from.
struct LightSources {
    std::vector<EmissiveSurface> surfaces;
    std::vector<PlacedLight> lamps;
    std::optional<SkySun> sun;
    std::uint32_t sky_group = 0;

    bool operator==(const LightSources& other) const {
        return surfaces == other.surfaces && std::ranges::equal(lamps, other.lamps, same_lamp) && sun == other.sun &&
               sky_group == other.sky_group;
    }
};

struct LightTables {
    LightSources sources;
    CompiledLights compiled;
    std::size_t triangles = 0;
    EmitterSummary summary;
};

/// What follows from a scene's objects and materials. Its members refer to each other.
struct Objects {
    Objects(Scene own, const vec3& shift, std::uint32_t motion_offset)
        : scene(std::move(own)), origin(shift), placed(place_nodes(scene)), groups(scene), motion(motion_offset) {}

    /// Moved by `origin`.
    Scene scene;
    vec3 origin;
    Placements placed;
    LightGroups groups;
    std::vector<std::uint32_t> group_of;
    CompiledMaterials materials;
    MotionArena motion;
    std::optional<TopLevel> top_level;
    CompiledGlass glass;
    /// Around all of them, where lamps or fog need it. Not the tree's box, which is padded and depends on its shape.
    std::optional<Bounds> bounds;
    /// With only the names, the texels and `has_curves` filled in.
    CompiledScene partial;
};

Segments& buffer_of(CompiledScene& compiled, SceneBuffer which, std::size_t next = 0) {
    return compiled.buffers.at(static_cast<std::size_t>(which) + next);
}

/// Whether the lamps, the cameras, the sky, the fog and these materials are.
bool has_valid_values(const Scene& scene, std::span<const std::uint32_t> materials) {
    Scene values{.lights = scene.lights, .cameras = scene.cameras, .sky = scene.sky, .fog = scene.fog};
    for (const std::uint32_t index : materials) values.materials.push_back(material_at(scene, index));
    try {
        validate(values);
    } catch (const Error&) {
        return false;
    }
    return true;
}

bool has_part_in_shell(const CompiledMaterials& materials, std::span<const std::uint32_t> objects) {
    return std::ranges::any_of(materials.shells, [&](const Shell& shell) {
        return std::ranges::any_of(
            shell.parts, [&](const ObjectPart& part) { return std::ranges::binary_search(objects, part.object); });
    });
}

bool any_transmits(const Objects& all, std::span<const std::uint32_t> objects, std::vector<std::uint32_t> materials) {
    for (const std::uint32_t object : objects) {
        for (const MeshPart& part : all.scene.meshes[all.placed.objects[object].item].parts)
            materials.push_back(material_index(all.scene, part));
    }
    return std::ranges::any_of(materials,
                               [&](std::uint32_t index) { return transmits(material_at(all.scene, index)); });
}

} // namespace

/// The parts that take long to make or to upload.
struct SceneController::Parts {
    std::shared_ptr<const ResidentSet> resident;
    std::shared_ptr<Spares> spares = Spares::shared();
    KnownGeometry geometry;
    ShellFinder shells;
    DecalPrinter decals;
    std::unique_ptr<VolumeCompiler> volumes;
    CompiledMeshes meshes;
    Segments object_pages, instance_tree_pages;
    Segment material_records;
    TextureTable textures;
    TexturePlanner texture_planner;
    std::shared_ptr<const LightTables> lights;
    Segment lookup = lookup_tables();
    std::optional<Sky> sky_source;
    /// Null unless the sky has a graph.
    std::unique_ptr<const SkyPrograms> sky_programs;
    std::shared_ptr<const CompiledSky> sky;
    /// Null after an error, and after a scene in motion.
    std::unique_ptr<Objects> objects;

    std::unique_ptr<Objects> build(const Scene& given);
    void build_surfaces(Objects& all);
    bool follow_edits(const Scene& edited, Objects& all);
    bool move_instances(Objects& all, std::span<const std::uint32_t> moved);
    void finish(Objects& all, CompiledScene& compiled);
    void fill_buffers(Objects& all, Arena materials, CompiledScene& compiled);

    const LightTables& update_lights(LightSources sources, const CompiledSky& adjusted_sky) {
        if (lights && lights->sources == sources) return *lights;
        const std::vector<EmissiveTriangle> emitters = emissive_triangles(sources.surfaces);
        LightTables tables{
            {}, compile_lights(emitters, sources.lamps, adjusted_sky, sources.sky_group), emitters.size()};
        tables.summary = summarise_emitters(sources.surfaces, emitters);
        tables.sources = std::move(sources);
        lights = std::make_shared<const LightTables>(std::move(tables));
        return *lights;
    }

    /// Returns whether they changed. The one that rays run lies among the materials.
    bool update_sky_programs(const std::optional<Sky>& wanted) {
        if (!wanted || !wanted->graph) return std::exchange(sky_programs, nullptr) != nullptr;
        if (sky_programs && same_pattern(*wanted, sky_programs->source)) return false;
        sky_programs = std::make_unique<const SkyPrograms>(compile_sky_programs(*wanted, sky_programs.get()));
        return true;
    }

    /// After `update_sky_programs`. Returns all of it but the arena, which stays in `sky`.
    CompiledSky update_sky(const std::optional<Sky>& wanted) {
        if (!sky || !wanted || !sky_source || !same_pattern(*wanted, *sky_source)) {
            sky = sky_programs ? std::make_shared<const CompiledSky>(compile_graph_sky(*sky_programs))
                               : spares->sky(wanted, *resident);
            sky_source = wanted;
        }
        CompiledSky adjusted{sky->layout, {}, sky->brightest, sky->mean, sky->sun, sky->plain};
        if (wanted) adjust_sky(adjusted, to_engine(wanted->color), to_radians(wanted->rotation));
        return adjusted;
    }
};

std::unique_ptr<Objects> SceneController::Parts::build(const Scene& given) {
    geometry.admit(given);
    if (!given.view) fail(ErrorKind::input, "the scene has no camera to render from");
    const vec3 origin = render_origin(given, geometry);
    auto built = std::make_unique<Objects>(origin == vec3{0} ? given : recentred(given, origin), origin,
                                           Arena::units_for(lookup.arena->bytes().size()));
    Objects& all = *built;
    update_sky_programs(all.scene.sky);
    run_side_by_side([&] { build_surfaces(all); }, [&] { update_sky(all.scene.sky); },
                     [&] { name_objects(all.scene, all.placed, all.partial); });
    name_materials(all.scene, order_of_use(all.materials), all.partial);
    return built;
}

/// All that follows from the placements and the materials, but their names.
void SceneController::Parts::build_surfaces(Objects& all) {
    const Scene& scene = all.scene;
    const std::vector<Placement>& placements = all.placed.objects;
    all.top_level.reset();
    Grouping grouping = group_objects(scene, placements);
    all.group_of = std::move(grouping.group_of);

    const auto build_materials = [&] {
        // A plan needs to know first what all materials want.
        TextureTable survey{&textures};
        if (texture_planner.has_request()) compile_materials(scene, placements, {}, all.groups, survey);
        TextureTable new_textures{&textures, resident->textures,
                                  texture_planner.plan(survey.wishes(), scene, all.placed)};
        all.materials = compile_materials(scene, placements, shells.find(scene, placements, geometry), all.groups,
                                          new_textures, sky_programs ? &sky_programs->with_sun : nullptr);
        const auto texels = new_textures.finish();
        for (std::size_t i = 0; i < texels.size(); ++i) buffer_of(all.partial, SceneBuffer::texels0, i) = texels.at(i);
        all.partial.textures = new_textures.needs();
        textures = std::move(new_textures);
    };
    run_side_by_side([&] { meshes = spares->meshes(grouping.groups, std::exchange(meshes, {}), *resident); },
                     build_materials);

    all.partial.has_curves = std::ranges::any_of(
        placements, [&](const Placement& object) { return has_round_part(scene.meshes[object.item]); });
    all.top_level.emplace(scene, all.placed, all.group_of, meshes, all.materials, geometry, all.origin, all.motion);
    all.glass = compile_glass(scene, placements, geometry);
    if (scene.fog || !all.placed.lamps.empty()) all.bounds = geometry.world_bounds(scene, placements);
}

/// Makes `all` what `build` would return, but for the shape of the top level's tree. Returns false, and leaves it half
/// changed, for an edit that needs `build`. So does a scene that is not valid, since `build` names what is wrong.
bool SceneController::Parts::follow_edits(const Scene& edited, Objects& all) {
    Scene& scene = all.scene;
    const std::optional<SceneChanges> changes = all.origin == vec3{0} ? find_changes(scene, edited) : std::nullopt;
    if (!changes || !has_valid_values(edited, changes->materials) || LightGroups{edited}.names() != all.groups.names())
        return false;
    scene.lights = edited.lights;
    scene.cameras = edited.cameras;
    bool is_patched = !update_sky_programs(edited.sky);
    scene.sky = edited.sky;
    scene.fog = edited.fog;
    for (const std::uint32_t index : changes->materials) {
        Material& own = index < scene.materials.size() ? scene.materials[index] : scene.default_material;
        const Material before = std::exchange(own, material_at(edited, index));
        if (own.name != before.name) return false;
        is_patched = is_patched && update_material(scene, index, before, all.groups, all.materials);
    }
    const std::optional<std::vector<std::uint32_t>> moved = apply_transforms(edited, *changes, scene, all.placed);
    if (!moved || (!moved->empty() && render_origin(scene, geometry) != all.origin)) return false;

    is_patched = is_patched && texture_planner.plan(textures.wishes(), scene, all.placed) == textures.plan();
    if (!is_patched || !move_instances(all, *moved)) {
        build_surfaces(all);
    } else if (any_transmits(all, *moved, changes->materials)) {
        all.glass = compile_glass(scene, all.placed.objects, geometry);
    }
    return true;
}

/// Returns false where the move needs `build_surfaces`.
bool SceneController::Parts::move_instances(Objects& all, std::span<const std::uint32_t> moved) {
    if (moved.empty()) return true;
    if (shells.found_open_solid() || has_part_in_shell(all.materials, moved) || !all.top_level.value().move(moved))
        return false;
    if (all.bounds) all.bounds = geometry.world_bounds(all.scene, all.placed.objects, moved);
    return true;
}

/// Adds the lights, the sky and the camera.
void SceneController::Parts::finish(Objects& all, CompiledScene& compiled) {
    const Scene& scene = all.scene;
    const Placements& placed = all.placed;
    const CompiledMaterials& materials = all.materials;
    const TopLevel& top_level = all.top_level.value();
    const Bounds bounds = all.bounds.value_or(Bounds{});

    const CompiledSky adjusted_sky = update_sky(scene.sky);
    const std::vector<PlacedLight> lamps = placed_lights(scene, placed, all.groups, all.glass, all.motion);
    const LightTables& tables =
        update_lights({emissive_surfaces(scene, placed.objects, top_level, materials, all.motion), lamps,
                       adjusted_sky.sun, scene.sky ? all.groups.index(scene.sky->light_group) : 0},
                      adjusted_sky);

    compiled.layout = {top_level.layout(), materials.layout, compile_view(scene, placed, materials, geometry),
                       tables.compiled.layout, adjusted_sky.layout};
    compiled.layout.geometry.origin = pack(all.origin);
    if (needs_ray_kinds(placed.objects) || needs_ray_kinds(lamps) || compiled.layout.geometry.hidden_solids != NO_INDEX)
        compiled.layout.materials.reads_ray_kinds = 1;
    if (scene.fog) {
        const Bounds box = fog_bounds(*scene.fog, bounds, placed);
        compiled.layout.materials.fog_low = pack(box.low);
        compiled.layout.materials.fog_high = pack(box.high);
    }
    Arena material_arena = materials.arena;
    if (const CompiledGlass& glass = all.glass; !glass.boxes.empty()) {
        compiled.layout.glass = {material_arena.append(glass.boxes), static_cast<std::uint32_t>(glass.boxes.size()),
                                 glass.lenses, glass.solids};
    }
    compiled.has_clear_glass = all.glass.shows_background;
    compiled.has_blur = add_camera_blur(scene, placed, all.motion, compiled.layout.motion);
    add_motion_vectors(scene, placed, top_level.surfaces(), all.motion, compiled.layout.motion);
    compiled.needs_full_shading = materials.needs_full_shading || compiled.has_blur;
    compiled.has_lamp_shapes = tables.compiled.has_lamp_shapes;
    compiled.shadows_bumps = materials.shadows_bumps;
    compiled.has_holdout = materials.has_holdout;
    compiled.has_catcher = materials.has_catcher;
    compiled.graphs = materials.graphs;
    compiled.graphs.on_glass = all.glass.has_graphs;
    const LightRange range = light_range(scene, adjusted_sky, tables.summary, lamps, vec3{placed.view[3]}, bounds);
    compiled.brightest = range.brightest;
    compiled.peak = range.peak;
    compiled.dimmest = range.dimmest;
    compiled.light_groups = all.groups.names();
    fill_buffers(all, std::move(material_arena), compiled);
}

void SceneController::Parts::fill_buffers(Objects& all, Arena materials, CompiledScene& compiled) {
    // Where the bytes are the same, the segment stays the one that workers hold.
    if (Segment records = whole(std::move(materials));
        !material_records.arena || !has_same_bytes(records, material_records))
        material_records = std::move(records);
    buffer_of(compiled, SceneBuffer::materials) = {material_records};
    buffer_of(compiled, SceneBuffer::lights) = {{0, {lights, &lights->compiled.arena}}};
    buffer_of(compiled, SceneBuffer::sky) = {{0, {sky, &sky->arena}}};
    buffer_of(compiled, SceneBuffer::lookup) = {lookup};
    if (all.scene.motion) buffer_of(compiled, SceneBuffer::lookup).push_back(std::move(all.motion).finish());

    TopLevel& top_level = all.top_level.value();
    volumes->add_volumes({all.scene, all.placed, top_level.surfaces(), geometry, all.groups, all.origin}, compiled);
    buffer_of(compiled, SceneBuffer::objects) = object_pages = top_level.share_records(object_pages);
    instance_tree_pages = top_level.tree().share(instance_tree_pages);
    Segments& geometry_buffer = buffer_of(compiled, SceneBuffer::geometry) = meshes.segments;
    compiled.canonical_buffers = [buffers = compiled.buffers,
                                  make_tree = top_level.tree().canonical(instance_tree_pages)] {
        auto all_buffers = buffers;
        all_buffers.at(static_cast<std::size_t>(SceneBuffer::geometry)).push_back(make_tree());
        return all_buffers;
    };
    geometry_buffer.insert(geometry_buffer.end(), instance_tree_pages.begin(), instance_tree_pages.end());
}

SceneController::SceneController(Log log, std::shared_ptr<const ResidentSet> resident)
    : log_(std::move(log)), last_(std::make_unique<Parts>()) {
    last_->resident = resident ? std::move(resident) : std::make_shared<const ResidentSet>();
    last_->volumes = std::make_unique<VolumeCompiler>(log_);
}

SceneController::~SceneController() = default;

std::shared_ptr<const CompiledScene> SceneController::compile(const Scene& given) { return compile(given, {}); }

std::shared_ptr<const CompiledScene> SceneController::compile(const Scene& given, const RenderSettings& settings) {
    last_->texture_planner.set_request(settings);
    const Stopwatch watch;
    std::unique_ptr<Objects> objects = std::move(last_->objects);
    std::optional<PrintedScene> printed;
    if (has_decals(given)) {
        last_->geometry.admit(given);
        printed = last_->decals.print(given, log_);
    }
    const Scene& scene = printed ? printed->scene : given;
    if (!objects || !last_->follow_edits(scene, *objects)) {
        objects.reset();
        objects = last_->build(scene);
    }
    auto compiled = std::make_shared<CompiledScene>(objects->partial);
    if (printed) name_after_originals(given, *printed, order_of_use(objects->materials), *compiled);
    last_->finish(*objects, *compiled);
    log_.print(LogLevel::stage, "Prepared {} objects and {} emissive triangles in {:.2f} s",
               objects->placed.objects.size(), last_->lights->triangles, watch.seconds());
    // No edit of a scene in motion is followed, and its motion arena is used up.
    if (!given.motion) last_->objects = std::move(objects);
    return compiled;
}

} // namespace angara::engine
