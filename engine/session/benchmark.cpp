#include "session/benchmark.h"

#include <algorithm>
#include <numeric>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "controller/scene_controller.h"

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

} // namespace

Benchmark run_benchmark(Renderer& renderer, const std::filesystem::path& path, const ImportOptions& options,
                        const Overrides& overrides) {
    Benchmark figures{path.string()};
    const Stopwatch watch;
    if (overrides.settings.has("time_limit") || overrides.settings.has("noise_threshold"))
        fail(ErrorKind::input, "a benchmark takes a fixed number of samples; give --spp alone");
    const Shot shot = load_shot(path, options, overrides);
    figures.import = watch.seconds();
    const auto scene = SceneController{options.log}.compile(shot.scene);
    figures.build = watch.seconds() - figures.import;

    const auto render = [&](int samples, std::uint32_t seed, int bounces) {
        RenderSettings settings = shot.settings;
        settings.samples = samples;
        settings.seed += seed;
        settings.max_bounces = bounces;
        // The renders are compared with each other, so they need the same samples.
        settings.time_limit.reset();
        settings.noise_threshold.reset();
        return renderer.render(scene, settings);
    };
    const int samples = shot.settings.samples, bounces = shot.settings.max_bounces;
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
    figures.kernels = a.workers.front().queue;
    return figures;
}

std::string format_benchmark(const Benchmark& b) {
    return fmt::format(
        "{}\n"
        "  start-up    {:.3f} s: read {:.3f}, build {:.3f}, programs and upload {:.3f}, one sample {:.3f}\n"
        "  sampling    {:.4g} Msamples/s, noise {:.3g}, efficiency {:.4g}\n"
        "  Mrays/s     all {:.4g}, bounce {:.4g}, shadow {:.4g}\n"
        "  per sample  {:.2f} rays, {:.2f} shadow rays\n"
        "  memory      {}\n{}\n",
        b.scene, b.import + b.build + b.device + b.first_frame, b.import, b.build, b.device, b.first_frame,
        b.samples_per_second / 1e6, b.noise, b.efficiency, b.rays_per_second / 1e6, b.bounce_rays_per_second / 1e6,
        b.shadow_rays_per_second / 1e6, b.rays_per_sample, b.shadow_rays_per_sample, format_bytes(b.memory),
        format_kernel_times(b.kernels));
}

std::string benchmarks_json(const std::vector<Benchmark>& benchmarks) {
    auto list = nlohmann::ordered_json::array();
    for (const Benchmark& b : benchmarks) {
        nlohmann::ordered_json& entry = list.emplace_back();
        entry["scene"] = b.scene;
        entry["seconds"] = {
            {"import", b.import}, {"build", b.build}, {"device", b.device}, {"first_frame", b.first_frame}};
        entry["samples_per_second"] = b.samples_per_second;
        entry["noise"] = b.noise;
        entry["efficiency"] = b.efficiency;
        entry["rays_per_second"] = {
            {"all", b.rays_per_second}, {"bounce", b.bounce_rays_per_second}, {"shadow", b.shadow_rays_per_second}};
        entry["rays_per_sample"] = {{"all", b.rays_per_sample}, {"shadow", b.shadow_rays_per_sample}};
        entry["memory"] = b.memory;
        for (const KernelTime& time : b.kernels.kernels) entry["kernel_seconds"][time.kernel] = time.seconds;
    }
    return list.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

} // namespace angara::engine
