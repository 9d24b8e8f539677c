#include "render/renderer.h"

#include <list>

#include "base/file.h"
#include "film/header.h"
#include "film/resolve.h"
#include "render/programs.h"
#include "render/worker.h"

namespace angara::engine {
namespace {

constexpr std::chrono::milliseconds progress_interval{50};

void dump_generated_source(const std::filesystem::path& folder, std::size_t worker, const CompiledScene& scene) {
    const std::filesystem::path own = folder / fmt::format("worker-{}", worker);
    // Writing the file reports whatever is wrong with its folder.
    std::error_code ignored;
    std::filesystem::create_directories(own, ignored);
    write_file_atomically(own / "inputmap.cl",
                          scene.graph_source.empty() ? "// No material has a graph.\n" : scene.graph_source);
}

Progress progress_of(FrameJob& job) {
    const FrameProgress paths = job.scheduler.progress();
    const std::lock_guard lock{job.mutex};
    return {paths.done, paths.total, job.sampling_began ? job.watch.seconds() - *job.sampling_began : 0};
}

FrameStatus wait_for_frame(FrameJob& job, const ProgressCallback& progress) {
    // Also when the callback throws, the workers must stop.
    const auto cancel = [](FrameJob* ended) {
        ended->scheduler.cancel();
        ended->planes.cancel();
    };
    const std::unique_ptr<FrameJob, decltype(cancel)> stop{&job, cancel};
    for (;;) {
        FrameStatus status = job.scheduler.wait(progress_interval);
        if (status == FrameStatus::done) status = job.planes.wait(progress_interval);
        const bool go_on = !progress || progress(progress_of(job));
        if (status != FrameStatus::running) return status;
        if (!go_on) return FrameStatus::cancelled;
    }
}

/// Enough to tell which of two devices is far faster, before either is measured.
std::uint64_t strength_of(const DeviceInfo& device) {
    return (std::uint64_t{device.compute_units} + 1) << (device.type == DeviceType::cpu ? 0 : 32);
}

void report_lost_light(const RenderResult& result, const Log& log) {
    if (result.limited_samples > 0)
        log.print(LogLevel::notice, "{} samples were too bright for the film, and count as its limit",
                  result.limited_samples);
    if (result.invalid_samples > 0)
        log.print(LogLevel::notice, "{} samples were not a number, and count as black", result.invalid_samples);
}

} // namespace

struct Renderer::State {
    explicit State(RendererOptions chosen) : options(std::move(chosen)), cache(options.cache, options.log) {}

    const RendererOptions options;
    ProgramCache cache;
    std::list<Worker> workers;
    /// What the last frame measured.
    std::vector<double> speeds;
};

Renderer::Renderer(RendererOptions options) : state_(std::make_unique<State>(std::move(options))) {
    for (DeviceInfo& device : select_devices(state_->options.devices, state_->options.log)) {
        state_->workers.emplace_back(state_->workers.size(), std::move(device), state_->cache, state_->options);
    }
}

Renderer::~Renderer() { state_->cache.stop_waiting(); }

RenderResult Renderer::render(const std::shared_ptr<const CompiledScene>& scene, const RenderSettings& settings,
                              const ProgressCallback& progress) {
    validate(settings);
    const RendererOptions& options = state_->options;
    std::vector<std::uint64_t> strengths;
    for (const Worker& worker : state_->workers) strengths.push_back(strength_of(worker.info()));
    const auto job = std::make_shared<FrameJob>(scene, settings, strengths, state_->speeds);
    std::size_t index = 0;
    for (const Worker& worker : state_->workers) {
        if (!options.dump_kernels.empty()) dump_generated_source(options.dump_kernels, index, *scene);
        job->result.workers[index++].device = worker.info().name;
    }
    for (Worker& worker : state_->workers) worker.join_frame(job);

    const FrameStatus status = wait_for_frame(*job, progress);
    state_->speeds = job->scheduler.speeds();
    const std::lock_guard lock{job->mutex};
    if (status == FrameStatus::all_workers_failed) std::rethrow_exception(job->failure);

    RenderResult result = job->result;
    result.cancelled = status == FrameStatus::cancelled;
    if (!result.cancelled) {
        result.image = resolve(job->film, job->aovs);
        describe_scene(result.image, *scene, job->aovs, options.log);
    }
    result.samples_per_pixel = static_cast<int>(job->scheduler.samples_per_pixel());
    result.compile_seconds = job->sampling_began.value_or(job->watch.seconds());
    result.render_seconds = job->watch.seconds() - result.compile_seconds;
    report_lost_light(result, options.log);
    return result;
}

void Renderer::warm(const std::shared_ptr<const CompiledScene>& scene) {
    std::vector<std::future<void>> builds;
    for (Worker& worker : state_->workers) {
        builds.push_back(worker.build(fixed_programs()));
        if (scene) builds.push_back(worker.build(frame_programs(*scene, {*scene, {}}, false)));
    }
    for (std::future<void>& build : builds) build.get();
}

void Renderer::finish_compiling() {
    for (Worker& worker : state_->workers) worker.idle().wait();
}

} // namespace angara::engine
