#include "api/benchmark.h"
#include "commands.h"

namespace angara::cli {

void run(BenchCommand command, Console& console) {
    command.import_options.log = command.renderer.log = console.log();
    command.renderer.profile = true;
    engine::Renderer renderer{command.renderer};
    std::vector<engine::Benchmark> benchmarks;
    for (const std::filesystem::path& scene : command.scenes) {
        benchmarks.push_back(run_benchmark(renderer, scene, command.import_options, command.overrides));
        if (!command.json) print(format_benchmark(benchmarks.back()));
    }
    if (command.json) print(benchmarks_json(benchmarks));
}

} // namespace angara::cli
