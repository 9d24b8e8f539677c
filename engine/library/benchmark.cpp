#include "angara/benchmark.h"

#include <algorithm>
#include <numeric>

#include "base/stopwatch.h"
#include "library/session_state.h"
#include "library/staging.h"

namespace angara::engine {
namespace {

double relative_variance(const Image& a, const Image& b) {
    std::vector<double> errors(a.channels.front().values.size());
    for (const char* name : {"R", "G", "B"}) {
        const std::vector<float>&first = a.find(name)->values, &second = b.find(name)->values;
        for (std::size_t i = 0; i < errors.size(); ++i) {
            const double apart = first[i] - second[i], mean = (first[i] + second[i]) / 2;
            errors[i] += apart * apart / 2 / (mean * mean + 0.01) / 3;
        }
    }
    const auto kept = errors.end() - static_cast<std::ptrdiff_t>(errors.size() / 1000);
    std::nth_element(errors.begin(), kept, errors.end());
    return std::accumulate(errors.begin(), kept, 0.0) / static_cast<double>(kept - errors.begin());
}

/// Rays, and the seconds that the workers' kernels of that name took for them.
struct Tracing {
    double rays = 0, seconds = 0;
    double rate() const { return rays > 0 && seconds > 0 ? rays / seconds : 0; }
};

Tracing tracing(const RenderResult& result, std::uint64_t WorkerStatistics::*rays, std::string_view kernel) {
    Tracing sum;
    for (const WorkerStatistics& worker : result.workers) {
        sum.rays += static_cast<double>(worker.*rays);
        for (const KernelTime& time : worker.queue.kernels) {
            if (time.kernel.starts_with(kernel))
                sum.seconds += time.seconds / static_cast<double>(result.workers.size());
        }
    }
    return sum;
}

Benchmark measure(Renderer& renderer, const SceneSource& source, const Log& log) {
    Benchmark figures{source.name.string()};
    const Stopwatch watch;
    const SceneAndSettings loaded = source.load();
    figures.import = watch.seconds();
    SceneController controller{log};
    const LiveFrame frame = detail::compile_still(loaded.scene, loaded.settings, controller, log);
    figures.build = watch.seconds() - figures.import;

    const auto render = [&](int samples, std::uint32_t seed, int bounces) {
        RenderSettings settings = frame.settings;
        settings.samples = samples;
        settings.seed += seed;
        settings.max_bounces = bounces;
        // The renders are compared with each other, so they need the same samples.
        settings.time_limit.reset();
        settings.noise_threshold.reset();
        return renderer.render(frame.scene, settings);
    };
    const int samples = frame.settings.samples, bounces = frame.settings.max_bounces;
    const RenderResult first = render(1, 0, bounces);
    figures.device = first.compile_seconds;
    figures.first_frame = first.render_seconds;

    const RenderResult a = render(samples, 0, bounces), b = render(samples, 1, bounces), direct = render(samples, 0, 0);
    const double seconds = std::min(a.render_seconds, b.render_seconds), paths = static_cast<double>(a.samples);
    figures.samples_per_second = paths / seconds;
    figures.noise = relative_variance(a.image, b.image);
    figures.efficiency = figures.noise > 0 ? 1 / (figures.noise * seconds) : 0;

    const Tracing all = tracing(a, &WorkerStatistics::rays, "intersect"),
                  early = tracing(direct, &WorkerStatistics::rays, "intersect");
    const Tracing shadows = tracing(a, &WorkerStatistics::shadow_rays, "shadow");
    figures.rays_per_second = all.rate();
    figures.bounce_rays_per_second = Tracing{all.rays - early.rays, all.seconds - early.seconds}.rate();
    figures.shadow_rays_per_second = shadows.rate();
    figures.rays_per_sample = all.rays / paths;
    figures.shadow_rays_per_sample = shadows.rays / paths;
    figures.memory = std::ranges::max(a.workers, {}, &WorkerStatistics::memory).memory;
    const QueueReport& queue = a.workers.front().queue;
    for (const KernelTime& time : queue.kernels) figures.kernel_seconds.emplace_back(time.kernel, time.seconds);
    figures.kernel_table = format_kernel_times(queue);
    return figures;
}

} // namespace
} // namespace angara::engine

namespace angara {

Benchmark run_benchmark(Session& session, const SceneSource& scene) {
    detail::SessionState& state = detail::Access::state(session);
    if (!state.options.profile) detail::refuse("a benchmark needs a session that profiles its kernels");
    return engine::measure(state.renderer(), scene, state.options.log);
}

} // namespace angara
