#include "render/worker.h"

#include <pthread.h>

#include "denoise/regression.h"
#include "render/plane_tracer.h"
#include "render/programs.h"

namespace angara::engine {
namespace {

void add_sums(Sums& total, Sums more) {
    if (total.values.empty()) {
        total = std::move(more);
    } else {
        std::ranges::transform(total.values, more.values, total.values.begin(), std::plus{});
    }
}

} // namespace

Worker::Worker(std::size_t index, DeviceInfo info, ProgramCache& cache, const RendererOptions& options)
    : index_(index), info_(std::move(info)), cache_(cache), options_(options), thread_([this] { run(); }) {}

Worker::~Worker() {
    {
        const std::lock_guard lock{mutex_};
        stopping_ = true;
    }
    wake_.notify_one();
    thread_.join();
}

void Worker::join_round(std::shared_ptr<FrameJob> job, std::shared_ptr<Round> round) {
    post([this, frame = std::move(job), work = std::move(round)] {
        try {
            // The last frame may only have been too large, for the device or for the host.
            if (failure_ && frame_.lock() != frame) open_device();
            if (failure_) std::rethrow_exception(failure_);
            render(frame, *work);
        } catch (const std::exception& error) {
            frame_ = frame;
            give_up(*frame, work.get(), error);
        }
    });
}

void Worker::stand_by(std::shared_ptr<FrameJob> job) {
    post([this, frame = std::move(job)] {
        try {
            if (failure_ || !frame->planes.wait_and_claim(index_)) return;
            begin_frame(frame, std::make_shared<Guiding>());
            trace_planes(*frame);
        } catch (const std::exception& error) {
            give_up(*frame, nullptr, error);
        }
    });
}

std::future<void> Worker::build(std::vector<ProgramSource> programs) {
    return post([this, sources = std::move(programs)] {
        if (failure_) std::rethrow_exception(failure_);
        device_->build(sources);
    });
}

std::future<void> Worker::denoise(Image& image, bool debug_layers, QueueReport& report) {
    return post([this, &image, debug_layers, &report] {
        // A later frame that was too large for the device is no reason to lose this one.
        if (!device_) std::rethrow_exception(failure_);
        denoise_by_regression(image, *device_, {.debug_layers = debug_layers, .make_room = [this] { drop_tracer(); }});
        append_report(report, device_->queue().take_report());
    });
}

std::future<void> Worker::free_memory() {
    return post([this] { drop_tracer(); });
}

std::future<void> Worker::idle() {
    return post([] {});
}

std::future<void> Worker::post(std::function<void()> task) {
    const std::lock_guard lock{mutex_};
    wake_.notify_one();
    return tasks_.emplace_back(std::move(task)).get_future();
}

void Worker::run() {
    // For debuggers and profilers. The tests of lost devices also find a worker by this name.
    ::pthread_setname_np(::pthread_self(), fmt::format("worker {}", index_).c_str());
    open_device();
    std::unique_lock lock{mutex_};
    for (;;) {
        wake_.wait(lock, [&] { return stopping_ || !tasks_.empty(); });
        if (stopping_) return;
        std::packaged_task<void()> task = std::move(tasks_.front());
        tasks_.pop_front();
        lock.unlock();
        task();
        task = {};
        lock.lock();
    }
}

void Worker::open_device() {
    try {
        if (!device_) device_.emplace(info_, cache_, options_.log, options_.profile);
        tracer_.emplace(*device_, options_);
        failure_ = nullptr;
    } catch (const std::exception&) {
        failure_ = std::current_exception();
    }
}

/// Between two tasks the tracer holds no samples, so a frame in progress only uploads its scene again.
void Worker::drop_tracer() {
    if (failure_) return;
    tracer_.emplace(*device_, options_);
    frame_.reset();
}

void Worker::begin_frame(const std::shared_ptr<FrameJob>& job, const std::shared_ptr<const Guiding>& guiding) {
    if (frame_.lock() == job && guiding_.lock() == guiding) return;
    tracer_->begin_frame(*job->scene, job->settings, job->aovs, job->film, *guiding);
    device_->queue().finish();
    frame_ = job;
    guiding_ = guiding;
    committed_ = {};
    const std::lock_guard lock{job->mutex};
    if (!job->sampling_began) job->sampling_began = job->watch.seconds();
}

void Worker::render(const std::shared_ptr<FrameJob>& job, Round& round) {
    if (frame_.lock() != job) {
        // A refusal should not have to wait for the compiler.
        check_fit(memory_need(*job->scene, job->settings, job->aovs), info_);
        device_->build(frame_programs(*job->scene, job->settings, job->aovs, job->planes.suits(index_)));
    }
    if (round.scheduler.status() != FrameStatus::running) return;
    begin_frame(job, round.guiding);
    // First, so that the other workers take on more samples meanwhile.
    if (!round.guiding->training && job->planes.claim(index_)) trace_planes(*job);

    tracer_->list_pixels(round.pixels);
    const std::uint64_t earlier_paths = committed_.finished_paths;
    do {
        trace_units(round.scheduler, earlier_paths);
        if (tracer_->busy()) return;
        commit(*job, round);
    } while (round.scheduler.wait_for_work(index_));
}

void Worker::trace_planes(FrameJob& job) {
    const Stopwatch watch;
    PlaneTracer planes{*device_, *tracer_, *job.scene, job.settings, job.aovs};
    while (planes.busy()) {
        if (job.planes.status() != FrameStatus::running) return;
        planes.advance();
    }
    options_.log.print(LogLevel::stage, "Worker {} traced the geometric AOVs in {:.3f} s", index_, watch.seconds());
    const std::lock_guard lock{job.mutex};
    job.film.set_planes(planes.take_planes());
    job.planes.finish();
}

/// Returns when the scheduler has nothing more for this worker and all paths have finished, or the frame is cancelled.
void Worker::trace_units(Scheduler& scheduler, std::uint64_t earlier_paths) {
    while (scheduler.status() == FrameStatus::running) {
        while (const std::uint64_t room = tracer_->room()) {
            const std::optional<WorkUnit> unit = scheduler.take(index_, room);
            if (!unit) break;
            tracer_->add_unit(*unit);
        }
        if (!tracer_->busy()) return;
        tracer_->advance();
        scheduler.report(index_, tracer_->counts().finished_paths - earlier_paths);
    }
}

void Worker::commit(FrameJob& job, Round& round) {
    const TraceCounts& counts = tracer_->counts();
    if (counts.finished_paths == committed_.finished_paths) return;
    // Whatever the device can fail at comes first, so that a unit is in the film wholly or not at all.
    Sums sums = tracer_->take_sums();
    const QueueReport report = device_->queue().take_report();

    const std::lock_guard lock{job.mutex};
    // The film of a cancelled frame is gone.
    if (round.scheduler.status() != FrameStatus::running) return;
    WorkerStatistics& statistics = job.result.workers[index_];
    if (round.guiding->training) {
        add_sums(round.training_sums, std::move(sums));
        round.scheduler.commit(index_);
    } else {
        job.film.add(std::move(sums));
        round.count(round.scheduler.commit(index_), job.film);
        job.result.samples += counts.finished_paths - committed_.finished_paths;
        job.result.limited_samples += counts.limited_samples - committed_.limited_samples;
        job.result.invalid_samples += counts.invalid_samples - committed_.invalid_samples;
        statistics.samples += counts.finished_paths - committed_.finished_paths;
    }
    statistics.rays += counts.rays - committed_.rays;
    statistics.shadow_rays += counts.shadow_rays - committed_.shadow_rays;
    statistics.memory = device_->allocated_bytes();
    append_report(statistics.queue, report);
    committed_ = counts;
}

void Worker::give_up(FrameJob& job, Round* round, const std::exception& error) {
    // First, so that whoever learns of the failure finds the memory free.
    tracer_.reset();
    const std::lock_guard lock{job.mutex};
    if (!job.failure) job.failure = std::current_exception();
    job.result.workers[index_].failed = true;
    if (round != nullptr) round->scheduler.fail(index_);
    job.planes.fail(index_);
    if (!warned_ && (round == nullptr || round->scheduler.status() != FrameStatus::all_workers_failed) &&
        job.planes.status() != FrameStatus::all_workers_failed) {
        options_.log.warn("worker {} on device {} ({}) has failed, and the others take its work: {}", index_,
                          info_.index, info_.name, error.what());
    }
    warned_ = true;
    failure_ = std::current_exception();
}

void start_round(const std::shared_ptr<FrameJob>& job, const Team& team, const std::shared_ptr<Round>& round) {
    for (std::size_t index = 0; index < team.size(); ++index) {
        if (team[index] != nullptr) {
            team[index]->join_round(job, round);
        } else {
            round->scheduler.fail(index);
        }
    }
}

} // namespace angara::engine
