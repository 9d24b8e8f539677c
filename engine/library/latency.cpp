// How soon an interactive render answers a change.

#include <algorithm>
#include <thread>

#include <glm/ext/matrix_transform.hpp>

#include "angara/benchmark.h"
#include "base/stopwatch.h"
#include "library/options.h"
#include "library/staging.h"

namespace angara::engine {
namespace {

constexpr int warm_up_changes = 8, measured_changes = 40;

Latency measure_change(LiveRender& live, Shot& shot, const std::function<void(int)>& change) {
    std::vector<double> times;
    int full_size = 0;
    for (int step = -warm_up_changes; step < measured_changes; ++step) {
        // At different phases of the refinement.
        std::this_thread::sleep_for(std::chrono::milliseconds{40 + 7 * (step & 15)});
        const Stopwatch watch;
        change(step);
        const auto picture = live.wait_for(live.restart(shot.scene, shot.settings), false, std::chrono::hours{1});
        if (!picture) fail(ErrorKind::device, "{}", live.error());
        if (step < 0) continue;
        times.push_back(watch.seconds());
        full_size += picture->reduction == 1 ? 1 : 0;
    }
    std::ranges::sort(times);
    return {times[times.size() / 2], times[times.size() * 9 / 10 - 1], times.back(), measured_changes, full_size};
}

LatencyBenchmark measure(const RendererOptions& options, const Sequence& still) {
    Shot shot{still.scene(0, {}), still.settings(0)};
    LiveRender live{options, {}};
    Scene& scene = shot.scene;
    shot.settings.samples = RenderSettings::max_samples;
    const Latency camera = measure_change(live, shot, [&](int) {
        dmat4& view = scene.nodes[*scene.view].transform;
        view = glm::rotate(view, 0.001, {0, 1, 0});
    });
    const Latency value = measure_change(live, shot, [&](int step) {
        Material& material = scene.materials.empty() ? scene.default_material : scene.materials.front();
        material.set(Input::roughness, 0.5f + 0.005f * step);
    });
    return {camera, value};
}

} // namespace
} // namespace angara::engine

namespace angara {

LatencyBenchmark measure_latency(const RendererOptions& options, const Scene& scene, const RenderSettings& settings) {
    return detail::guarded([&] {
        const engine::RendererOptions chosen = detail::to_engine(options);
        return engine::measure(chosen, detail::sequence_of(scene, settings, chosen.log));
    });
}

} // namespace angara
