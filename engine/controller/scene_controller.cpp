#include "controller/scene_controller.h"

#include <numeric>

#include <tbb/parallel_invoke.h>

#include "base/stopwatch.h"
#include "controller/bsdf_tables.h"
#include "controller/compiled_scene.h"
#include "controller/emitters.h"
#include "controller/glass.h"
#include "controller/light/emitters.h"
#include "controller/motion_vectors.h"
#include "controller/names.h"
#include "controller/origin.h"
#include "controller/view.h"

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

/// Puts the materials' names in the order of their records, which is that of first use. Unused ones come last.
void order_by_use(const CompiledMaterials& materials, CompiledScene& compiled) {
    std::vector<std::size_t> order(materials.materials.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return materials.materials[i].offset; });
    const auto identities = compiled.materials;
    const auto labels = compiled.material_labels;
    for (std::size_t i = 0; i < order.size(); ++i) {
        compiled.materials[i] = identities[order[i]];
        compiled.material_labels[i] = labels[order[i]];
    }
}

std::vector<PlacedLight> placed_lights(const Scene& scene, const Placements& placed, const LightGroups& groups,
                                       const CompiledGlass& glass, MotionArena& motion) {
    std::vector<PlacedLight> lights;
    lights.reserve(placed.lamps.size());
    for (const Placement& lamp : placed.lamps) {
        const Light& light = scene.lights[lamp.item];
        const bool is_bent =
            light.type == LightType::spot &&
            glass.has_solid_in_cone(vec3{lamp.transform[3]}, light_axis(lamp.transform), light.outer_angle);
        lights.push_back(
            {light, lamp.transform, groups.index(light.light_group), motion.add_light_track(lamp), is_bent});
    }
    return lights;
}

/// Light from a point has no radiance; this is that of its highlight on a polished surface, for each unit of
/// irradiance.
constexpr float highlight_gain = 4096;

/// Of lamps and unlit materials.
float brightest_light(const Scene& scene, std::span<const PlacedLight> lights, const vec3& eye, const Bounds& bounds) {
    float brightest = 0;
    for (const Material& material : scene.materials) {
        if (material.unlit) brightest = std::max(brightest, max_component(material.source(Input::base_color).factor));
    }
    for (const auto& [light, transform, group, track, is_bent] : lights) {
        float gain = 1;
        if (light.type == LightType::sun) gain = highlight_gain;
        if (light.type == LightType::point || light.type == LightType::spot) {
            // What the camera sees of a lamp's light is rarely much nearer to it than the camera is, unless the lamp
            // is on the camera.
            if (bounds.empty()) continue;
            const vec3 position{transform[3]};
            const float size = glm::length(bounds.size());
            const float distance = std::max(std::clamp(glm::distance(position, eye), 0.02f * size, size),
                                            glm::distance(position, glm::clamp(position, bounds.low, bounds.high)));
            gain = highlight_gain / (distance * distance);
        }
        brightest = std::max(brightest, gain * max_component(light.emission));
    }
    return brightest;
}

Bounds fog_bounds(const Fog& fog, Bounds geometry, const Placements& placed) {
    if (fog.bounds) return *fog.bounds;
    geometry.grow(vec3{placed.view[3]});
    for (const Placement& lamp : placed.lamps) geometry.grow(vec3{lamp.transform[3]});
    return geometry;
}

/// Returns whether anything is blurred. Then kernels read the camera's keys even if it stands still.
bool add_camera_blur(const Scene& scene, const Placements& placed, MotionArena& arena, gpu::MotionLayout& layout) {
    std::vector<gpu::CameraRecord> keys = camera_keys(scene, placed);
    if (keys.empty() && !arena.has_tracks()) return false;
    if (keys.empty()) keys.assign(2, camera_record(scene, placed.view));
    layout.camera_keys = arena.append(keys);
    layout.camera_segments = static_cast<std::uint32_t>(keys.size() - 1);
    return true;
}

bool same_pattern(const Sky& a, const Sky& b) {
    const auto fields = [](const Daylight& d) { return std::tie(d.sun_direction, d.turbidity, d.ground_albedo); };
    if (a.map != b.map || a.daylight.has_value() != b.daylight.has_value()) return false;
    return !a.daylight || !b.daylight || fields(*a.daylight) == fields(*b.daylight);
}

bool same_lamp(const PlacedLight& a, const PlacedLight& b) {
    const auto fields = [](const PlacedLight& lamp) {
        const Light& light = lamp.light;
        return std::tie(lamp.transform, lamp.group, lamp.track, lamp.is_bent, light.type, light.emission, light.radius,
                        light.size, light.inner_angle, light.outer_angle, light.angle, light.visible);
    };
    return fields(a) == fields(b);
}

/// What the light tables follow from.
struct LightSources {
    std::vector<EmissiveSurface> surfaces;
    std::vector<PlacedLight> lamps;
    std::optional<SkySun> sun;
    std::uint32_t sky_group = 0;

    bool operator==(const LightSources& other) const {
        const bool same_sun = sun && other.sun
                                  ? sun->direction == other.sun->direction && sun->irradiance == other.sun->irradiance
                                  : !sun && !other.sun;
        return surfaces == other.surfaces && std::ranges::equal(lamps, other.lamps, same_lamp) && same_sun &&
               sky_group == other.sky_group;
    }
};

struct LightTables {
    LightSources sources;
    CompiledLights compiled;
    std::size_t triangles = 0;
    float brightest_triangle = 0;
};

/// Makes `last` equal to `segment`. Where it is already, it stays the one that workers hold.
const Segment& update(Segment& last, Segment segment) {
    const std::span<const std::byte> bytes = segment.arena->bytes();
    const bool is_same = last.arena && last.offset == segment.offset && last.arena->bytes().size() == bytes.size() &&
                         (bytes.empty() || std::memcmp(last.arena->bytes().data(), bytes.data(), bytes.size()) == 0);
    if (!is_same) last = std::move(segment);
    return last;
}

} // namespace

/// The parts that take long to make or to upload.
struct SceneController::Parts {
    KnownGeometry geometry;
    ShellFinder shells;
    CompiledMeshes meshes;
    Segment instances, materials;
    BakedGraphs baked;
    TextureTable textures;
    std::shared_ptr<const LightTables> lights;
    Segment lookup = lookup_tables();
    std::optional<Sky> sky_source;
    std::shared_ptr<const CompiledSky> sky;

    const LightTables& update_lights(LightSources sources, const CompiledSky& adjusted_sky) {
        if (lights && lights->sources == sources) return *lights;
        const std::vector<EmissiveTriangle> emitters = emissive_triangles(sources.surfaces);
        LightTables tables{
            {}, compile_lights(emitters, sources.lamps, adjusted_sky, sources.sky_group), emitters.size()};
        for (const EmissiveTriangle& emitter : emitters)
            tables.brightest_triangle = std::max(tables.brightest_triangle, max_component(emitter.radiance));
        tables.sources = std::move(sources);
        lights = std::make_shared<const LightTables>(std::move(tables));
        return *lights;
    }

    /// Returns all of it but the arena, which stays in `sky`.
    CompiledSky update_sky(const std::optional<Sky>& wanted) {
        if (!sky || !wanted || !sky_source || !same_pattern(*wanted, *sky_source)) {
            sky = std::make_shared<const CompiledSky>(compile_sky(wanted));
            sky_source = wanted;
        }
        CompiledSky adjusted{sky->layout, {}, sky->brightest, sky->mean, sky->sun, sky->plain};
        if (wanted) adjust_sky(adjusted, wanted->color, wanted->rotation);
        return adjusted;
    }
};

SceneController::SceneController(Log log) : log_(std::move(log)), last_(std::make_unique<Parts>()) {}
SceneController::~SceneController() = default;

std::shared_ptr<const CompiledScene> SceneController::compile(const Scene& given) {
    const Stopwatch watch;
    last_->geometry.admit(given);
    if (!given.view) fail(ErrorKind::input, "the scene has no camera to render from");
    const vec3 origin = render_origin(given, last_->geometry);
    const std::optional<Scene> moved = origin == vec3{0} ? std::nullopt : std::optional{recentred(given, origin)};
    const Scene& scene = moved ? *moved : given;

    auto compiled = std::make_shared<CompiledScene>();
    const auto buffer = [&](SceneBuffer which, std::size_t next = 0) -> Segments& {
        return compiled->buffers.at(static_cast<std::size_t>(which) + next);
    };
    const Placements placed = place_nodes(scene);
    const LightGroups groups{scene};
    const Grouping grouping = group_objects(scene, placed.objects);

    CompiledMaterials materials;
    CompiledSky sky;
    tbb::parallel_invoke([&] { last_->meshes = compile_meshes(grouping.groups, last_->meshes); },
                         [&] { sky = last_->update_sky(scene.sky); }, [&] { name_things(scene, placed, *compiled); },
                         [&] {
                             TextureTable textures{&last_->textures};
                             BakedGraphs baked{&last_->baked};
                             auto shells = last_->shells.find(scene, placed.objects, last_->geometry);
                             materials =
                                 compile_materials(scene, placed.objects, std::move(shells), groups, textures, baked);
                             last_->baked = std::move(baked);
                             const auto texels = textures.finish();
                             for (std::size_t i = 0; i < texels.size(); ++i)
                                 buffer(SceneBuffer::texels0, i) = texels.at(i);
                             last_->textures = std::move(textures);
                         });

    order_by_use(materials, *compiled);

    MotionArena motion{static_cast<std::uint32_t>(Arena::units_for(last_->lookup.arena->bytes().size()))};
    const CompiledInstances instances =
        compile_instances(scene, placed.objects, grouping.group_of, last_->meshes, materials, motion);
    const CompiledGlass glass = compile_glass(scene, placed.objects, last_->geometry);
    const std::vector<PlacedLight> lamps = placed_lights(scene, placed, groups, glass, motion);
    const LightTables& tables =
        last_->update_lights({emissive_surfaces(scene, placed.objects, instances.surfaces, materials, motion), lamps,
                              sky.sun, scene.sky ? groups.index(scene.sky->light_group) : 0},
                             sky);
    const CompiledLights& lights = tables.compiled;
    // Not the tree's box, which is padded and depends on the tree's shape.
    const Bounds bounds = scene.fog || !lamps.empty() ? last_->geometry.world_bounds(scene, placed.objects) : Bounds{};
    if (scene.fog) {
        const Bounds box = fog_bounds(*scene.fog, bounds, placed);
        materials.layout.fog_low = pack(box.low);
        materials.layout.fog_high = pack(box.high);
    }

    compiled->layout = {instances.layout, materials.layout, compile_view(scene, placed, materials), lights.layout,
                        sky.layout};
    compiled->layout.geometry.origin = pack(origin);
    if (!glass.boxes.empty()) {
        compiled->layout.glass = {materials.arena.append(glass.boxes), static_cast<std::uint32_t>(glass.boxes.size()),
                                  glass.lenses, glass.solids};
    }
    compiled->has_clear_glass = glass.shows_background;
    compiled->has_glass_graphs = glass.has_graphs;
    compiled->has_blur = add_camera_blur(scene, placed, motion, compiled->layout.motion);
    add_motion_vectors(scene, placed, instances.surfaces, motion, compiled->layout.motion);
    compiled->needs_full_shading = materials.needs_full_shading || lights.has_lamp_shapes || compiled->has_blur;
    compiled->has_holdout = materials.has_holdout;
    compiled->has_catcher = materials.has_catcher;
    compiled->graph_source = std::move(materials.graph_source);
    compiled->graph_inputs = materials.graph_inputs;
    compiled->brightest = std::max(
        {sky.brightest, tables.brightest_triangle, brightest_light(scene, lamps, vec3{placed.view[3]}, bounds)});
    compiled->light_groups = groups.names();
    buffer(SceneBuffer::geometry) = last_->meshes.segments;
    buffer(SceneBuffer::geometry).push_back(update(last_->instances, instances.segment));
    buffer(SceneBuffer::materials) = {update(last_->materials, whole(std::move(materials.arena)))};
    buffer(SceneBuffer::lights) = {{0, {last_->lights, &lights.arena}}};
    buffer(SceneBuffer::sky) = {{0, {last_->sky, &last_->sky->arena}}};
    buffer(SceneBuffer::lookup) = {last_->lookup};
    if (scene.motion) buffer(SceneBuffer::lookup).push_back(std::move(motion).finish());

    log_.print(LogLevel::stage, "Prepared {} objects and {} emissive triangles in {:.2f} s", placed.objects.size(),
               tables.triangles, watch.seconds());
    return compiled;
}

} // namespace angara::engine
