#include "render/programs.h"

#include <algorithm>

#include "controller/compiled_scene.h"

namespace angara::engine {
namespace {

ProgramSource integrator_program(std::string name, std::initializer_list<std::string_view> kernels,
                                 std::string flags = {}, std::string_view generated = {}) {
    std::string text;
    for (const std::string_view kernel : kernels) text += fmt::format("#include \"integrator/{}.cl\"\n", kernel);
    text += generated;
    return {std::move(name), expand_includes(text), std::move(flags)};
}

// They are separate so that they compile side by side, and a scene waits for none that it does not use.
ProgramSource paths() { return integrator_program("paths", {"reset", "plan", "generate", "accumulate"}); }
ProgramSource trace() { return integrator_program("trace", {"intersect", "shadow"}); }
ProgramSource shade() { return integrator_program("shade", {"shade"}); }
ProgramSource shade_full() { return integrator_program("shade-full", {"shade"}, "-DFULL_SHADING"); }
ProgramSource media() { return integrator_program("media", {"shadow_through_media"}, "-DFULL_SHADING"); }

} // namespace

Stage reset_stage() { return {paths(), "reset"}; }

std::vector<Stage> step_stages(const CompiledScene& scene) {
    const ProgramSource small = paths(), traversal = trace();
    std::vector<Stage> stages{{small, "plan", true}, {small, "generate"}, {traversal, "intersect"}};
    if (!scene.graph_source.empty()) {
        stages.push_back(
            {integrator_program("inputmap", {"evaluate_inputs"}, {}, scene.graph_source), "evaluate_inputs"});
    }
    stages.push_back({scene.needs_full_shading ? shade_full() : shade(), "shade"});
    stages.push_back(scene.layout.materials.has_open_media != 0 ? Stage{media(), "shadow_through_media"}
                                                                : Stage{traversal, "shadow"});
    stages.push_back({small, "accumulate"});
    return stages;
}

std::vector<ProgramSource> scene_programs(const CompiledScene& scene) {
    std::vector<ProgramSource> programs;
    for (Stage& stage : step_stages(scene)) {
        const auto is_same = [&](const ProgramSource& program) { return program.name == stage.program.name; };
        if (std::none_of(programs.begin(), programs.end(), is_same)) programs.push_back(std::move(stage.program));
    }
    return programs;
}

std::vector<ProgramSource> fixed_programs() { return {paths(), trace(), shade(), shade_full(), media()}; }

} // namespace angara::engine
