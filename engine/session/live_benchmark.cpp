#include "session/live_benchmark.h"

#include <algorithm>
#include <thread>

#include <glm/ext/matrix_transform.hpp>

#include "base/error.h"
#include "base/stopwatch.h"
#include "session/live_render.h"

namespace angara::engine {
namespace {

constexpr int warm_up_changes = 8, measured_changes = 40;

std::string measure_change(LiveRender& live, Shot& shot, const std::function<void(int)>& change) {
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
        times.push_back(1000 * watch.seconds());
        full_size += picture->reduction == 1 ? 1 : 0;
    }
    std::ranges::sort(times);
    return fmt::format("median {:.1f} ms, nine in ten within {:.1f} ms, longest {:.1f} ms; {} of {} at full size",
                       times[times.size() / 2], times[times.size() * 9 / 10 - 1], times.back(), full_size,
                       times.size());
}

} // namespace

std::string measure_latency(const RendererOptions& options, Shot shot) {
    LiveRender live{options, {}};
    Scene& scene = shot.scene;
    shot.settings.samples = RenderSettings::max_samples;
    const std::string camera = measure_change(live, shot, [&](int) {
        dmat4& view = scene.nodes[*scene.view].transform;
        view = glm::rotate(view, 0.001, {0, 1, 0});
    });
    const std::string value = measure_change(live, shot, [&](int step) {
        Material& material = scene.materials.empty() ? scene.default_material : scene.materials.front();
        material.set(Input::roughness, 0.5f + 0.005f * step);
    });
    return fmt::format("  camera move  {}\n  value edit   {}\n", camera, value);
}

} // namespace angara::engine
