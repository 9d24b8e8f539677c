#include "render/programs.h"

#include <algorithm>
#include <limits>
#include <map>
#include <mutex>

#include "controller/compiled_scene.h"
#include "denoise/tile_filter.h"
#include "film/aovs.h"
#include "guiding/schedule.h"
#include "shared/graph.h"
#include "shared/planes.h"
#include "shared/ray_kind.h"

namespace angara::engine {
namespace {

constexpr std::uint32_t whole_pool = std::numeric_limits<std::uint32_t>::max();
/// Most steps have few connections or none, and even a work-item without one takes time to start.
constexpr std::uint32_t connections_per_item = 8;

/// A viewer begins many frames a second, and the embedded files never change.
std::string expanded(const std::string& includes) {
    static std::mutex mutex;
    static std::map<std::string, std::string> known;
    const std::lock_guard lock{mutex};
    std::string& text = known[includes];
    if (text.empty()) text = expand_includes(includes);
    return text;
}

ProgramSource integrator_program(std::string name, std::initializer_list<std::string_view> kernels,
                                 std::string flags = {}) {
    std::string text;
    for (const std::string_view kernel : kernels) text += fmt::format("#include \"integrator/{}.cl\"\n", kernel);
    return {std::move(name), text, std::move(flags)};
}

/// What a program's kernels do that may take a graph or a texture.
enum Duty : unsigned {
    no_graphs = 0,
    traces = 1,
    samples_lights = 2,
    follows_glass = 4,
    runs_graphs = 8,
    reads_inputs = 16
};

/// A program that needs the interpreter for one of its duties gets it for all, so that there are fewer variants.
void add_graphs(ProgramSource& program, const GraphNeeds& graphs, unsigned duties) {
    const unsigned needed = runs_graphs | (graphs.on_opacity ? traces : no_graphs) |
                            (graphs.on_emission ? samples_lights : no_graphs) |
                            (graphs.on_glass ? follows_glass : no_graphs);
    if ((duties & needed) == 0) return;
    const auto add = [&](Duty duty, const char* flag, const char* file) {
        if ((duties & duty) == 0) return;
        program.flags += flag;
        program.text += fmt::format("#include \"inputmap/{}.cl\"\n", file);
    };
    add(traces, " -DOPACITY_GRAPHS", "opacity");
    add(samples_lights, " -DEMISSION_GRAPHS", "emission");
    add(follows_glass, " -DGLASS_GRAPHS", "glass");
    if (duties != runs_graphs) program.name += "-graphs";

    const bool is_largest = graphs.level == GraphLevel::most_registers;
    program.flags += fmt::format(" -DGRAPH_REGISTERS={}", is_largest ? MOST_GRAPH_REGISTERS : FEW_GRAPH_REGISTERS);
    if (graphs.level == GraphLevel::basic_nodes) return;
    program.name += is_largest ? "-large" : "-nodes";
    program.flags += " -DALL_NODES";
}

/// Left alone, traversal takes many more registers for its rare alpha test, and too few warps are left to hide its
/// loads. A ray that keeps its nearest hit needs a few more than a shadow ray.
constexpr const char *nearest_hit_flags = "-cl-nv-maxrregcount=64", *shadow_flags = "-cl-nv-maxrregcount=56";

/// The functions below give a program's text as a list of includes. This makes the variant for a scene's graphs,
/// curves and blur, so that other scenes never pay for their compilation or their registers.
ProgramSource for_scene(const CompiledScene& scene, ProgramSource program, unsigned duties, bool may_blur = true) {
    add_graphs(program, scene.graphs, duties);
    if (duties == traces ? scene.textures.has_tables_on_opacity : duties != no_graphs && scene.textures.has_tables) {
        program.name += "-tiles";
        program.flags += " -DTEXTURE_TABLES";
    }
    if (scene.has_curves && duties != no_graphs) {
        program.name += "-curves";
        program.flags += " -DCURVES";
        // A ray keeps its unrotated origin and direction as well.
        for (const std::string_view limit : {nearest_hit_flags, shadow_flags}) {
            if (program.flags.starts_with(limit)) program.flags.replace(0, limit.size(), "-cl-nv-maxrregcount=72");
        }
    }
    if (scene.has_blur && may_blur) {
        program.name += "-blur";
        program.flags += " -DMOTION_BLUR";
    }
    program.text = expanded(program.text);
    return program;
}

/// The variant for a scene without any of those.
ProgramSource plain(ProgramSource program) {
    program.text = expanded(program.text);
    return program;
}

// They are separate so that they compile side by side, and a scene waits for none that it does not use.
ProgramSource paths() { return integrator_program("paths", {"reset", "plan", "generate", "accumulate"}); }

ProgramSource trace() { return integrator_program("trace", {"intersect"}, nearest_hit_flags); }
ProgramSource shadows() { return integrator_program("shadows", {"shadow"}, shadow_flags); }
ProgramSource clipping() { return integrator_program("clipping", {"cross_clipped"}, nearest_hit_flags); }
ProgramSource passes() {
    return integrator_program("passes", {"shadow", "accumulate"}, fmt::format("{} -DLIGHT_PASSES", shadow_flags));
}

ProgramSource media(bool has_passes) {
    return integrator_program(has_passes ? "media-passes" : "media", {"shadow_through_media"},
                              has_passes ? "-DFULL_SHADING -DLIGHT_PASSES" : "-DFULL_SHADING");
}

struct Shading {
    ShadingLevel level = ShadingLevel::plain;
    bool has_passes = false;

    std::string suffix() const {
        constexpr std::array suffixes{"", "-middle", "-full"};
        return std::string{suffixes.at(static_cast<std::size_t>(level))} + (has_passes ? "-passes" : "");
    }

    std::string flags() const {
        constexpr std::array defines{"", "-DLAMP_SHAPES -DGRAPH_INPUTS", "-DLAMP_SHAPES -DGRAPH_INPUTS -DFULL_SHADING"};
        return std::string{defines.at(static_cast<std::size_t>(level))} + (has_passes ? " -DLIGHT_PASSES" : "");
    }
};

/// Passes have no plain level, so that there are fewer programs to compile.
constexpr std::array<Shading, 5> shadings{{{ShadingLevel::plain},
                                           {ShadingLevel::middle},
                                           {ShadingLevel::full},
                                           {ShadingLevel::middle, true},
                                           {ShadingLevel::full, true}}};

ShadingLevel level_of(const CompiledScene& scene) {
    if (scene.needs_full_shading) return ShadingLevel::full;
    const bool is_middle = scene.has_lamp_shapes || scene.graphs.any() || scene.shadows_bumps ||
                           scene.layout.materials.reads_ray_kinds != 0;
    return is_middle ? ShadingLevel::middle : ShadingLevel::plain;
}

ProgramSource shade(Shading shading, bool has_glass) {
    std::string flags = shading.flags();
    if (has_glass) flags += " -DCLEAR_GLASS";
    // It nearly fits in 128 registers. What is rare, such as a connection, would cost a quarter of the warps.
    if (shading.level == ShadingLevel::middle || (shading.level == ShadingLevel::plain && has_glass))
        flags += " -cl-nv-maxrregcount=128";
    return integrator_program(fmt::format("shade{}{}", shading.suffix(), has_glass ? "-glass" : ""), {"shade"}, flags);
}

ProgramSource connect(Shading shading, bool has_volumes = false) {
    return integrator_program("connect" + shading.suffix() + (has_volumes ? "-volumes" : ""), {"connect"},
                              shading.flags() + (has_volumes ? " -DCLEAR_GLASS -DVOLUMES" : " -DCLEAR_GLASS"));
}

ProgramSource aov_program(std::string name, std::initializer_list<std::string_view> files) {
    std::string text;
    for (const std::string_view file : files) text += fmt::format("#include \"aov/{}.cl\"\n", file);
    return {std::move(name), text, Shading{ShadingLevel::full}.flags()};
}

ProgramSource aov_centre() { return aov_program("aov-centre", {"centre"}); }
ProgramSource aov_surface() { return aov_program("aov-surface", {"camera_sample", "surface"}); }
ProgramSource aov_many_rays() { return aov_program("aov-many-rays", {"occlusion", "cryptomatte"}); }

ProgramSource interpreter(const CompiledScene& scene) {
    return for_scene(scene, integrator_program("inputmap", {"evaluate_inputs"}), runs_graphs);
}

ProgramSource graph_sort() { return integrator_program("graph-sort", {"sort_graphs"}); }

/// Those that run the graphs of the queued rays' hits.
std::vector<Stage> graph_stages(const CompiledScene& scene) {
    if (scene.graphs.outputs == 0) return {};
    const Stage evaluate{interpreter(scene), "evaluate_inputs"};
    if (!scene.graphs.sorts) return {evaluate};
    constexpr std::uint32_t paths_per_bin_item = 256;
    const ProgramSource sort = plain(graph_sort());
    return {{sort, "clear_graph_bins", paths_per_bin_item},
            {sort, "count_graph_bins"},
            {sort, "place_graph_bins", paths_per_bin_item},
            {sort, "fill_graph_bins"},
            evaluate};
}

bool has_volumes(const CompiledScene& scene) { return scene.layout.volumes.node_count > 0; }

/// Tracking waits for memory, so more warps are worth more than the registers of what is rare in it.
ProgramSource volumes(bool has_passes) {
    return integrator_program(
        has_passes ? "volumes-passes" : "volumes", {"track_volumes"},
        fmt::format("-DFULL_SHADING{} -cl-nv-maxrregcount=72", has_passes ? " -DLIGHT_PASSES" : ""));
}

ProgramSource aov_volumes() { return aov_program("aov-volumes", {"volumes"}); }

/// Those that take the queued rays through the volumes before their hits.
std::vector<Stage> volume_stages(const CompiledScene& scene) {
    if (!has_volumes(scene)) return {};
    const ProgramSource program = for_scene(scene, volumes(false), no_graphs);
    std::vector<Stage> stages{{program, "track_volumes"}};
    if (scene.layout.volumes.emits != 0) stages.push_back({program, "gather_volume_light"});
    return stages;
}

Stage volume_plane_stage(const CompiledScene& scene, const char* kernel, bool may_blur = true) {
    return {for_scene(scene, aov_volumes(), no_graphs, may_blur), kernel};
}

ProgramSource aov_guides(bool is_full) {
    return {is_full ? "aov-guides-full" : "aov-guides", "#include \"aov/guides.cl\"\n",
            Shading{is_full ? ShadingLevel::full : ShadingLevel::plain}.flags()};
}

void add_guide_stages(std::vector<PlaneStage>& stages, const CompiledScene& scene, std::uint32_t rays) {
    const ProgramSource program =
        for_scene(scene, aov_guides(level_of(scene) != ShadingLevel::plain), traces | samples_lights);
    const auto add = [&](const char* kernel) { stages.push_back({{program, kernel}, rays, false, true}); };
    add("begin_guides");
    for (int step = 0; step < GUIDE_STEPS; ++step) {
        add("trace_guides");
        for (const Stage& stage : volume_stages(scene)) stages.push_back({stage, rays, true, true});
        for (const Stage& stage : graph_stages(scene)) stages.push_back({stage, rays, true, true});
        add("shade_guides");
    }
    if (has_volumes(scene)) stages.push_back({volume_plane_stage(scene, "shadow_guides_volumes"), rays, false, true});
    add("shadow_guides");
    stages.push_back({{program, "finish_guides"}});
}

} // namespace

std::vector<Stage> reset_stages(std::span<const Stage> step) {
    std::vector<Stage> stages{{plain(paths()), "reset"}};
    const auto connects = std::ranges::find(step, "connect", &Stage::kernel);
    if (connects != step.end()) stages.push_back({connects->program, "reset_connections"});
    return stages;
}

Stage learn_stage() { return {plain(integrator_program("learn", {"learn"})), "learn"}; }

std::uint32_t bounce_limits(const RenderSettings& settings) {
    const auto packed = [&](std::optional<int> limit, unsigned kind) {
        // Scattering within a solid is free of `max_bounces`.
        const bool matters = limit && (kind == BOUNCE_VOLUME || *limit < settings.max_bounces);
        return (matters ? static_cast<std::uint32_t>(*limit) : 0xffU) << 8 * kind;
    };
    return packed(settings.max_diffuse_bounces, BOUNCE_DIFFUSE) | packed(settings.max_glossy_bounces, BOUNCE_GLOSSY) |
           packed(settings.max_transmission_bounces, BOUNCE_TRANSMISSION) |
           packed(settings.max_volume_bounces, BOUNCE_VOLUME);
}

ShadingLevel shading_level(const CompiledScene& scene, const RenderSettings& settings, const AovPlan& aovs) {
    if (settings.clamp_indirect || settings.filter_glossy) return ShadingLevel::full;
    // Only a scene with full shading scatters in media.
    const bool limits_surfaces = (bounce_limits(settings) | 0xffU << 8 * BOUNCE_VOLUME) != NO_INDEX;
    return std::max(level_of(scene), aovs.light_passes || limits_surfaces ? ShadingLevel::middle : ShadingLevel::plain);
}

std::string graph_program_text(const CompiledScene& scene) {
    if (!scene.graphs.any()) return "// No material has a graph.\n";
    const ProgramSource program = interpreter(scene);
    return fmt::format("// Built with{}\n{}", program.flags, program.text);
}

std::vector<Stage> step_stages(const CompiledScene& scene, const RenderSettings& settings, const AovPlan& aovs) {
    const ProgramSource small = plain(paths()), traversal = for_scene(scene, trace(), traces);
    std::vector<Stage> stages{{small, "plan", whole_pool}, {for_scene(scene, paths(), no_graphs), "generate"}};
    if (scene.layout.camera.clips_solids != 0)
        stages.push_back({for_scene(scene, clipping(), traces), "cross_clipped"});
    stages.push_back({traversal, "intersect"});
    for (Stage& stage : volume_stages(scene)) stages.push_back(std::move(stage));
    for (Stage& stage : graph_stages(scene)) stages.push_back(std::move(stage));

    const Shading shading{shading_level(scene, settings, aovs), aovs.light_passes};
    const bool has_glass = scene.layout.glass.count > 0, has_media = scene.layout.materials.has_open_media != 0;
    stages.push_back({for_scene(scene, shade(shading, has_glass), samples_lights), "shade"});

    if (has_volumes(scene))
        stages.push_back({for_scene(scene, volumes(aovs.light_passes), no_graphs), "shadow_volumes"});
    ProgramSource occlusion = aovs.light_passes ? passes() : shadows();
    if (has_media) occlusion = media(aovs.light_passes);
    stages.push_back({for_scene(scene, occlusion, traces), has_media ? "shadow_through_media" : "shadow"});
    if (has_glass) {
        const ProgramSource program =
            for_scene(scene, connect(shading, has_volumes(scene)), traces | samples_lights | follows_glass);
        stages.push_back({program, "connect", connections_per_item});
    }
    stages.push_back({aovs.light_passes ? for_scene(scene, passes(), traces) : small, "accumulate"});
    return stages;
}

std::vector<PlaneStage> plane_stages(const CompiledScene& scene, const AovPlan& aovs) {
    std::vector<PlaneStage> stages;
    const bool surface = aovs.wants(AovSource::surface), many = aovs.wants(AovSource::many_rays);
    if (surface || many)
        stages.push_back({{for_scene(scene, aov_surface(), traces | reads_inputs), "camera_sample"},
                          many ? MANY_RAYS : std::uint32_t{FEW_RAYS}});
    if ((surface || many) && has_volumes(scene))
        stages.push_back({volume_plane_stage(scene, "camera_sample_volumes"), stages.back().rays});
    if (surface) {
        for (const Stage& stage : graph_stages(scene)) stages.push_back({stage, FEW_RAYS, true});
        stages.push_back({{for_scene(scene, aov_surface(), traces | reads_inputs), "surface_planes"}, FEW_RAYS});
    }
    if (aovs.wants(gpu::AOV_ao))
        stages.push_back({{for_scene(scene, aov_many_rays(), traces), "occlusion_plane"}, MANY_RAYS});
    if (aovs.wants(gpu::AOV_cryptomatte))
        stages.push_back({{for_scene(scene, aov_many_rays(), traces), "matte_planes"}});
    if (aovs.wants(AovSource::centre) && has_volumes(scene))
        stages.push_back({volume_plane_stage(scene, "centre_volumes", false)});
    if (aovs.wants(AovSource::centre))
        stages.push_back({{for_scene(scene, aov_centre(), traces, false), "centre_planes"}});
    if (aovs.wants(AovSource::guides)) add_guide_stages(stages, scene, aovs.guide_rays);
    return stages;
}

std::vector<ProgramSource> frame_programs(const CompiledScene& scene, const RenderSettings& settings,
                                          const AovPlan& aovs, bool with_planes) {
    std::vector<Stage> stages = step_stages(scene, settings, aovs);
    if (Schedule{settings}.generations_before(settings.samples) > 0) stages.push_back(learn_stage());
    if (with_planes) {
        for (PlaneStage& planes : plane_stages(scene, aovs)) stages.push_back(std::move(planes.stage));
    }
    // The worker that fills the planes also denoises.
    std::vector<ProgramSource> programs;
    if (with_planes && aovs.regression) programs = denoise_programs();
    for (Stage& stage : stages) {
        const auto is_same = [&](const ProgramSource& program) { return program.name == stage.program.name; };
        if (std::none_of(programs.begin(), programs.end(), is_same)) programs.push_back(std::move(stage.program));
    }
    return programs;
}

std::vector<ProgramSource> fixed_programs() {
    std::vector<ProgramSource> own{paths(),         trace(),           clipping(),       media(false),
                                   media(true),     passes(),          aov_centre(),     aov_surface(),
                                   aov_many_rays(), aov_guides(false), aov_guides(true), graph_sort(),
                                   shadows(),       volumes(false),    volumes(true),    aov_volumes()};
    for (const Shading shading : shadings)
        own.insert(own.end(), {shade(shading, false), shade(shading, true), connect(shading)});

    std::vector<ProgramSource> programs = denoise_programs();
    programs.push_back(learn_stage().program);
    for (ProgramSource& program : own) programs.push_back(plain(std::move(program)));
    return programs;
}

} // namespace angara::engine
