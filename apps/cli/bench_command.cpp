#include "cli/commands.h"
#include "cli/edit_benchmark.h"
#include "common/options.h"
#include "common/values.h"
#include "library/options.h"
#include "session/benchmark.h"
#include "session/live_benchmark.h"

namespace angara::cli {
namespace {

struct BenchCommand {
    std::vector<std::filesystem::path> scenes;
    SceneOptions scene;
    RendererOptions renderer;
    bool json = false, live = false, edits = false;
};

void run(BenchCommand& command, Console& console) {
    console.attach(command.scene.load);
    console.attach(command.renderer);
    if (command.edits) return print(measure_edits(command.renderer));
    const engine::ImportOptions import = detail::to_engine(command.scene.load);
    engine::Overrides overrides = detail::to_engine(command.scene.staging, command.scene.load);
    overrides.settings = command.scene.settings;
    if (command.live) {
        for (const std::filesystem::path& scene : command.scenes) {
            engine::Shot shot = load_shot(scene, import, overrides);
            print(fmt::format("{}\n{}", scene.string(),
                              measure_latency(detail::to_engine(command.renderer), std::move(shot))));
        }
        return;
    }
    command.renderer.profile = true;
    engine::Renderer renderer{detail::to_engine(command.renderer)};
    std::vector<engine::Benchmark> benchmarks;
    for (const std::filesystem::path& scene : command.scenes) {
        benchmarks.push_back(run_benchmark(renderer, scene, import, overrides));
        if (!command.json) print(format_benchmark(benchmarks.back()));
    }
    if (command.json) print(benchmarks_json(benchmarks));
}

} // namespace

void add_bench(const Command& program) {
    const Command command = program.add("bench", "Measure how fast scenes render");
    BenchCommand& bench = command.runs<BenchCommand>(run);
    const Option scenes = command.arguments("SCENE", "Models or scene files",
                                            [&](Text text) { bench.scenes.push_back(parse_path(text)); });
    scenes.required();
    add_setting_option(command.group("Image"), "size", bench.scene.settings);
    add_sampling_options(command.group("Sampling"), bench.scene.settings);
    add_camera_options(command.group("Camera"), bench.scene);
    add_scene_options(command.group("Light and input"), bench.scene);
    add_device_options(command.group("Devices"), bench.renderer);
    command.add_log_options("Reports");
    const Option json = command.group("Reports").flag("--json", "As JSON", [&] { bench.json = true; });
    const Option live = command.group("Reports").flag("--live", "Instead, how soon the viewer answers a change",
                                                      [&] { bench.live = true; });
    const Option edits = command.group("Reports").flag(
        "--edits", "Instead, and without a SCENE, what an edit of a large scene costs", [&] { bench.edits = true; });
    live.excludes(json);
    edits.excludes(json);
    edits.excludes(live);
    edits.replaces(scenes);
    command.footer("Examples:\n"
                   "  angara bench room.gltf\n"
                   "  angara bench a.glb b.glb --size 1920x1080 --device gpu --json");
}

} // namespace angara::cli
