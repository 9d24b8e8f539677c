#include "render/programs.h"

#include <algorithm>
#include <limits>
#include <map>
#include <mutex>

#include "controller/compiled_scene.h"
#include "denoise/tile_filter.h"
#include "film/aovs.h"
#include "guiding/schedule.h"
#include "shared/planes.h"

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
                                 std::string flags = {}, std::string_view generated = {}) {
    std::string text;
    for (const std::string_view kernel : kernels) text += fmt::format("#include \"integrator/{}.cl\"\n", kernel);
    return {std::move(name), generated.empty() ? expanded(text) : expand_includes(text.append(generated)),
            std::move(flags)};
}

/// The variant for a scene with blur, where it has any. Others never pay for its compilation or its registers.
ProgramSource for_scene(const CompiledScene& scene, ProgramSource program) {
    if (scene.has_blur) {
        program.name += "-blur";
        program.flags += " -DMOTION_BLUR";
    }
    return program;
}

// They are separate so that they compile side by side, and a scene waits for none that it does not use.
ProgramSource paths() { return integrator_program("paths", {"reset", "plan", "generate", "accumulate"}); }

/// Left alone, traversal takes many more registers for its rare alpha test, and too few warps are left to hide its
/// loads.
constexpr const char* traversal_flags = "-cl-nv-maxrregcount=56";

ProgramSource trace() { return integrator_program("trace", {"intersect", "shadow"}, traversal_flags); }
ProgramSource passes() {
    return integrator_program("passes", {"shadow", "accumulate"}, fmt::format("{} -DLIGHT_PASSES", traversal_flags));
}

ProgramSource media(bool has_passes) {
    return integrator_program(has_passes ? "media-passes" : "media", {"shadow_through_media"},
                              has_passes ? "-DFULL_SHADING -DLIGHT_PASSES" : "-DFULL_SHADING");
}

/// How much the kernels that shade can do. Each level holds those before it.
struct Shading {
    enum Level { plain, middle, full };

    Level level = plain;
    bool has_passes = false;

    std::string suffix() const {
        constexpr std::array suffixes{"", "-middle", "-full"};
        return std::string{suffixes.at(level)} + (has_passes ? "-passes" : "");
    }

    std::string flags() const {
        constexpr std::array defines{"", "-DLAMP_SHAPES -DGRAPH_INPUTS", "-DLAMP_SHAPES -DGRAPH_INPUTS -DFULL_SHADING"};
        return std::string{defines.at(level)} + (has_passes ? " -DLIGHT_PASSES" : "");
    }
};

/// Passes have no plain level, so that there are fewer programs to compile.
constexpr std::array<Shading, 5> shadings{
    {{Shading::plain}, {Shading::middle}, {Shading::full}, {Shading::middle, true}, {Shading::full, true}}};

bool is_plain(const CompiledScene& scene) {
    return !scene.needs_full_shading && !scene.has_lamp_shapes && scene.graph_source.empty();
}

Shading shading_for(const CompiledScene& scene, const RenderSettings& settings, const AovPlan& aovs) {
    if (needs_full_shading(scene, settings)) return {Shading::full, aovs.light_passes};
    return {!is_plain(scene) || aovs.light_passes ? Shading::middle : Shading::plain, aovs.light_passes};
}

ProgramSource shade(Shading shading, bool has_glass) {
    std::string flags = shading.flags();
    if (has_glass) flags += " -DCLEAR_GLASS";
    // It nearly fits in 128 registers. What is rare, such as a connection, would cost a quarter of the warps.
    if (shading.level != Shading::full && !flags.empty()) flags += " -cl-nv-maxrregcount=128";
    return integrator_program(fmt::format("shade{}{}", shading.suffix(), has_glass ? "-glass" : ""), {"shade"}, flags);
}

/// `graphs` is the scene's source, where its clear glass has any.
ProgramSource connect(Shading shading, std::string_view graphs = {}) {
    return integrator_program(
        fmt::format("connect{}{}", shading.suffix(), graphs.empty() ? "" : "-graphs"), {"connect"},
        fmt::format("{} -DCLEAR_GLASS{}", shading.flags(), graphs.empty() ? "" : " -DGLASS_GRAPHS"), graphs);
}

ProgramSource aov_program(std::string name, std::initializer_list<std::string_view> files) {
    std::string text;
    for (const std::string_view file : files) text += fmt::format("#include \"aov/{}.cl\"\n", file);
    return {std::move(name), expanded(text), Shading{Shading::full}.flags()};
}

ProgramSource aov_centre() { return aov_program("aov-centre", {"centre"}); }
ProgramSource aov_surface() { return aov_program("aov-surface", {"camera_sample", "surface"}); }
ProgramSource aov_many_rays() { return aov_program("aov-many-rays", {"occlusion", "cryptomatte"}); }

Stage graph_stage(const CompiledScene& scene) {
    return {for_scene(scene, integrator_program("inputmap", {"evaluate_inputs"}, {}, scene.graph_source)),
            "evaluate_inputs"};
}

ProgramSource aov_guides(bool is_full) {
    return {is_full ? "aov-guides-full" : "aov-guides", expanded("#include \"aov/guides.cl\"\n"),
            Shading{is_full ? Shading::full : Shading::plain}.flags()};
}

void add_guide_stages(std::vector<PlaneStage>& stages, const CompiledScene& scene, std::uint32_t rays) {
    const ProgramSource program = for_scene(scene, aov_guides(!is_plain(scene)));
    const auto add = [&](const char* kernel) { stages.push_back({{program, kernel}, rays, false, true}); };
    add("begin_guides");
    for (int step = 0; step < GUIDE_STEPS; ++step) {
        add("trace_guides");
        if (!scene.graph_source.empty()) stages.push_back({graph_stage(scene), rays, true, true});
        add("shade_guides");
    }
    add("shadow_guides");
    stages.push_back({{program, "finish_guides"}});
}

} // namespace

Stage reset_stage() { return {paths(), "reset"}; }

Stage learn_stage() { return {integrator_program("learn", {"learn"}), "learn"}; }

bool needs_full_shading(const CompiledScene& scene, const RenderSettings& settings) {
    return scene.needs_full_shading || settings.clamp_indirect || settings.filter_glossy;
}

std::vector<Stage> step_stages(const CompiledScene& scene, const RenderSettings& settings, const AovPlan& aovs) {
    const ProgramSource small = paths(), traversal = for_scene(scene, trace());
    std::vector<Stage> stages{
        {small, "plan", whole_pool}, {for_scene(scene, small), "generate"}, {traversal, "intersect"}};
    if (!scene.graph_source.empty()) stages.push_back(graph_stage(scene));

    const Shading shading = shading_for(scene, settings, aovs);
    const bool has_glass = scene.layout.glass.count > 0, has_media = scene.layout.materials.has_open_media != 0;
    stages.push_back({for_scene(scene, shade(shading, has_glass)), "shade"});

    ProgramSource shadows = aovs.light_passes ? passes() : trace();
    if (has_media) shadows = media(aovs.light_passes);
    stages.push_back({for_scene(scene, shadows), has_media ? "shadow_through_media" : "shadow"});
    if (has_glass) {
        const std::string_view graphs = scene.has_glass_graphs ? scene.graph_source : std::string_view{};
        stages.push_back({for_scene(scene, connect(shading, graphs)), "connect", connections_per_item});
    }
    stages.push_back({aovs.light_passes ? for_scene(scene, passes()) : small, "accumulate"});
    return stages;
}

std::vector<PlaneStage> plane_stages(const CompiledScene& scene, const AovPlan& aovs) {
    std::vector<PlaneStage> stages;
    const bool surface = aovs.wants(AovSource::surface), many = aovs.wants(AovSource::many_rays);
    if (surface || many)
        stages.push_back(
            {{for_scene(scene, aov_surface()), "camera_sample"}, many ? MANY_RAYS : std::uint32_t{FEW_RAYS}});
    if (surface && !scene.graph_source.empty()) stages.push_back({graph_stage(scene), FEW_RAYS, true});
    if (surface) stages.push_back({{for_scene(scene, aov_surface()), "surface_planes"}, FEW_RAYS});
    if (aovs.wants(gpu::AOV_ao)) stages.push_back({{for_scene(scene, aov_many_rays()), "occlusion_plane"}, MANY_RAYS});
    if (aovs.wants(gpu::AOV_cryptomatte)) stages.push_back({{for_scene(scene, aov_many_rays()), "matte_planes"}});
    if (aovs.wants(AovSource::centre)) stages.push_back({{aov_centre(), "centre_planes"}});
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
    std::vector<ProgramSource> programs = denoise_programs();
    programs.insert(programs.end(),
                    {paths(), learn_stage().program, trace(), media(false), media(true), passes(), aov_centre(),
                     aov_surface(), aov_many_rays(), aov_guides(false), aov_guides(true)});
    for (const Shading shading : shadings)
        programs.insert(programs.end(), {shade(shading, false), shade(shading, true), connect(shading)});
    return programs;
}

} // namespace angara::engine
