#include "render/renderer.h"

#include <algorithm>
#include <list>
#include <map>
#include <mutex>

#include "base/file.h"
#include "base/first_error.h"
#include "denoise/channels.h"
#include "denoise/oidn.h"
#include "denoise/tiling.h"
#include "device/hardware.h"
#include "film/header.h"
#include "film/resolve.h"
#include "guiding/schedule.h"
#include "render/denoiser_error.h"
#include "render/frame_run.h"
#include "render/programs.h"
#include "render/remote_worker.h"
#include "render/worker.h"

namespace angara::engine {
namespace {

void dump_generated_source(const std::filesystem::path& folder, std::size_t worker, const CompiledScene& scene) {
    const std::filesystem::path own = folder / fmt::format("worker-{}", worker);
    // Writing the file reports whatever is wrong with its folder.
    std::error_code ignored;
    std::filesystem::create_directories(own, ignored);
    write_file_atomically(own / "inputmap.cl", graph_program_text(scene));
}

void report_lost_light(const RenderResult& result, const Log& log) {
    if (result.limited_samples > 0)
        log.print(LogLevel::notice, "{} samples were too bright for the film, and count as its limit",
                  result.limited_samples);
    if (result.invalid_samples > 0)
        log.print(LogLevel::notice, "{} samples were not a number, and count as black", result.invalid_samples);
}

std::uint64_t paths_of(const RenderSettings& settings) {
    const Window window = settings.crop.value_or(Window{0, 0, settings.width, settings.height});
    return static_cast<std::uint64_t>(window.width) * window.height * settings.samples;
}

/// Each has its own copy of the scene, and the device may have other users.
bool has_room_for(std::size_t frames, const CompiledScene& scene, const RenderSettings& settings,
                  const DeviceInfo& device) {
    const MemoryNeed need = memory_need(scene, settings);
    // Even a small crop may train, which takes a whole pool.
    const PoolRequest request{.most_bytes = device.memory,
                              .frame_paths = paths_of(settings),
                              .is_training = Schedule{settings}.generations_before(settings.samples) > 0};
    return frames * (need.total() + choose_pool(need, device, request).bytes) <= device.memory / 4;
}

void check_denoiser_fits(const Team& team, const RenderSettings& settings) {
    std::vector<DeviceInfo> devices;
    for (const Worker* worker : team) {
        if (worker != nullptr) devices.push_back(worker->info());
    }
    const Window window = settings.crop.value_or(Window{0, 0, settings.width, settings.height});
    engine::check_denoiser_fits(window.width, window.height, devices);
}

void denoise_on_strongest(const Team& team, Image& image, bool debug_layers, std::span<WorkerStatistics> statistics,
                          const Log& log) {
    std::vector<std::size_t> order;
    for (std::size_t index = 0; index < team.size(); ++index) {
        if (team[index] != nullptr) order.push_back(index);
    }
    std::ranges::stable_sort(order, std::greater{},
                             [&](std::size_t index) { return strength_of(team[index]->info()); });
    for (const std::size_t index : order) {
        try {
            QueueReport unwanted;
            team[index]
                ->denoise(image, debug_layers, index < statistics.size() ? statistics[index].queue : unwanted)
                .get();
            return;
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::device || index == order.back()) throw;
            log.print(LogLevel::stage, "Worker {} cannot denoise: {}", index, error.what());
        }
    }
}

} // namespace

struct Renderer::State {
    explicit State(RendererOptions chosen) : options(std::move(chosen)), cache(options.cache, options.log) {}

    Team team(std::optional<std::size_t> lone_worker) {
        Team chosen;
        for (Worker& worker : workers)
            chosen.push_back(lone_worker.value_or(chosen.size()) == chosen.size() ? &worker : nullptr);
        return chosen;
    }

    /// Further workers on the device of the one at `index` start when they are first needed. `place` counts from 1.
    Worker* companion(std::size_t index, std::size_t place) {
        const std::lock_guard lock{mutex};
        const DeviceInfo& device = team({}).at(index)->info();
        return &companions.try_emplace({index, place}, index, device, cache, options).first->second;
    }

    std::size_t most_frames_at_once() const { return options.frames_at_once != 0 ? options.frames_at_once : 3; }

    /// Those on the team's devices, where the frame is too large to share them.
    std::vector<Worker*> companions_in_the_way(const Team& team, const CompiledScene& scene,
                                               const RenderSettings& settings) {
        const std::lock_guard lock{mutex};
        std::vector<Worker*> found;
        for (auto& [place, worker] : companions) {
            if (team.at(place.first) != nullptr && !has_room_for(most_frames_at_once(), scene, settings, worker.info()))
                found.push_back(&worker);
        }
        return found;
    }

    const RendererOptions options;
    ProgramCache cache;
    std::list<Worker> workers;
    /// Guards the companions.
    std::mutex mutex;
    std::map<std::pair<std::size_t, std::size_t>, Worker> companions;
    /// What the last frame measured.
    std::vector<double> speeds;
};

Renderer::Renderer(RendererOptions options) : state_(std::make_unique<State>(std::move(options))) {
    for (DeviceInfo& device : select_devices(state_->options.devices, state_->options.log)) {
        device.memory = std::min(device.memory, state_->options.memory_limit.value_or(device.memory));
        state_->workers.emplace_back(state_->workers.size(), std::move(device), state_->cache, state_->options);
    }
}

Renderer::~Renderer() { state_->cache.stop_waiting(); }

RenderResult Renderer::render(const std::shared_ptr<const CompiledScene>& scene, const RenderSettings& settings,
                              const FrameWatcher& watcher, const FrameLinks& links) {
    validate(settings);
    if (settings.denoiser == Denoiser::oidn) check_oidn();
    const RendererOptions& options = state_->options;
    std::vector<std::uint64_t> strengths;
    Team team = state_->team(links.lone_worker);
    if (const std::optional<std::size_t> lone = links.lone_worker) {
        const std::size_t at_once = frames_at_once(*lone, settings), place = links.lane % at_once;
        if (place > 0 && has_room_for(at_once, *scene, settings, team.at(*lone)->info()))
            team.at(*lone) = state_->companion(*lone, place);
    }
    if (settings.denoiser == Denoiser::regression && !watcher.take_film) check_denoiser_fits(team, settings);
    std::vector<std::unique_lock<std::mutex>> turns;
    for (Worker* worker : team) {
        if (worker != nullptr) turns.push_back(worker->take_turn());
    }
    // A worker keeps its last frame's buffers, and counts on having the device's whole memory.
    for (Worker* companion : state_->companions_in_the_way(team, *scene, settings)) {
        turns.push_back(companion->take_turn());
        companion->free_memory().wait();
    }
    for (const Worker* worker : team) strengths.push_back(worker != nullptr ? strength_of(worker->info()) : 0);
    strengths.resize(team.size() + links.remotes.size());
    const auto job = std::make_shared<FrameJob>(scene, settings, strengths);
    std::size_t index = 0;
    for (const Worker& worker : state_->workers) {
        if (!options.dump_kernels.empty()) dump_generated_source(options.dump_kernels, index, *scene);
        job->result.workers[index++].device = worker.info().name;
    }

    std::vector<double> unshared_speeds;
    const FrameStatus status =
        run_frame(job, team, links.lone_worker ? unshared_speeds : state_->speeds, watcher, links);
    // The next frame may be sampled while this one is resolved.
    const double sampling_ended = job->watch.seconds();
    turns.clear();
    std::unique_lock lock{job->mutex};
    if (status == FrameStatus::all_workers_failed) std::rethrow_exception(job->failure);

    RenderResult result = job->result;
    result.cancelled = status == FrameStatus::cancelled;
    const bool has_image = !result.cancelled && !watcher.take_film;
    if (!result.cancelled && watcher.take_film) watcher.take_film(job->film, job->aovs);
    result.image.window = job->film.window();
    if (has_image) {
        result.image = resolve(job->film, job->aovs, job->film.take_planes());
        describe_scene(result.image, *scene, job->aovs, options.log);
    }
    job->film.release();
    result.compile_seconds = job->sampling_began.value_or(sampling_ended);
    result.render_seconds = sampling_ended - result.compile_seconds;
    report_lost_light(result, options.log);
    lock.unlock();

    if (settings.denoiser && has_image) {
        const Stopwatch watch;
        result.image.attributes[samples_attribute] = result.samples_per_pixel;
        const std::optional<Error> error = error_of([&] {
            if (settings.denoiser == Denoiser::oidn) {
                denoise_with_oidn(result.image, options.devices, options.log);
            } else {
                denoise_on_strongest(team, result.image, settings.denoise_debug, result.workers, options.log);
            }
        });
        if (error) throw DenoiserError{*error, std::move(result)};
        result.denoise_seconds = watch.seconds();
        options.log.print(LogLevel::stage, "Denoised in {:.3f} s", result.denoise_seconds);
        if (std::ranges::count(settings.aovs, "denoise") == 0) remove_guides(result.image);
    }
    return result;
}

void Renderer::assist(const std::shared_ptr<const CompiledScene>& scene, const RenderSettings& settings,
                      RemoteLead& lead) {
    const Team team = state_->team({});
    follow_lead(std::make_shared<FrameJob>(scene, settings, std::vector<std::uint64_t>(team.size())), team, lead);
}

void Renderer::prepare(const CompiledScene& scene, const RenderSettings& settings) {
    const Team team = state_->team({});
    std::vector<std::future<void>> builds;
    for (const std::size_t index : fast_workers())
        builds.push_back(team[index]->build(frame_programs(scene, settings, {scene, settings}, false)));
    for (const std::future<void>& build : builds) build.wait();
}

void Renderer::denoise(Image& image, bool debug_layers, std::span<WorkerStatistics> statistics) {
    denoise_on_strongest(state_->team({}), image, debug_layers, statistics, state_->options.log);
}

std::vector<std::size_t> Renderer::fast_workers() const {
    std::vector<std::size_t> cpus, others;
    for (const Worker& worker : state_->workers)
        (worker.info().type == DeviceType::cpu ? cpus : others).push_back(cpus.size() + others.size());
    return others.empty() ? cpus : others;
}

std::size_t Renderer::frames_at_once(std::size_t worker, const RenderSettings& settings) const {
    const RendererOptions& options = state_->options;
    if (options.frames_at_once != 0) return options.frames_at_once;
    // Each of these limits or measures a frame as if it had the device to itself.
    if (options.memory_limit || options.profile || settings.time_limit) return 1;
    constexpr std::uint64_t small_frame = 16'000'000;
    const bool is_gpu = state_->team({}).at(worker)->info().type != DeviceType::cpu;
    return is_gpu && paths_of(settings) <= small_frame ? state_->most_frames_at_once() : 1;
}

void Renderer::warm(const std::shared_ptr<const CompiledScene>& scene) {
    std::vector<std::future<void>> builds;
    for (Worker& worker : state_->workers) {
        builds.push_back(worker.build(fixed_programs()));
        if (scene) builds.push_back(worker.build(frame_programs(*scene, {}, {*scene, {}}, false)));
    }
    for (std::future<void>& build : builds) build.get();
}

bool Renderer::finish_compiling(std::chrono::milliseconds patience) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    return std::ranges::all_of(state_->workers, [&](Worker& worker) {
        return worker.idle().wait_until(deadline) == std::future_status::ready;
    });
}

} // namespace angara::engine
