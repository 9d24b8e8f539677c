#include "angara/text.h"
#include "cli/bench_formats.h"
#include "cli/commands.h"
#include "cli/edit_benchmark.h"
#include "common/options.h"
#include "common/values.h"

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
    if (command.live) {
        for (const std::filesystem::path& file : command.scenes) {
            const auto [scene, settings] = command.scene.read(file);
            print(fmt::format("{}\n{}", safe_text(file.string()),
                              format_latency(measure_latency(command.renderer, scene, settings))));
        }
        return;
    }
    if (command.scene.settings.has("time_limit") || command.scene.settings.has("noise_threshold"))
        refuse("a benchmark takes a fixed number of samples; give --spp alone");
    command.renderer.profile = true;
    Session& session = start_session(command.renderer, console);
    std::vector<Benchmark> benchmarks;
    for (const std::filesystem::path& file : command.scenes) {
        benchmarks.push_back(run_benchmark(session, command.scene.source(file)));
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
    add_variant_option(command.group("Light and input"), bench.scene.load);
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
