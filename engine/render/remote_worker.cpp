#include "render/remote_worker.h"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>

#include "render/training.h"

namespace angara::engine {
namespace {

/// Long beside a round trip and a device's readback, and short beside the time that a stopped job is given.
constexpr double batch_seconds = 0.5;

void add(WorkerStatistics& sum, const WorkerStatistics& more) {
    sum.samples += more.samples;
    sum.rays += more.rays;
    sum.shadow_rays += more.shadow_rays;
    sum.memory = std::max(sum.memory, more.memory);
}

FrameStatus wait_until_ended(Scheduler& scheduler) {
    while (scheduler.wait(std::chrono::seconds{1}) == FrameStatus::running) continue;
    return scheduler.status();
}

RemoteWork take_work(FrameJob& job, const std::vector<Worker*>& workers) {
    const std::lock_guard lock{job.mutex};
    RemoteWork work{job.film.take_sums(),
                    {},
                    std::exchange(job.result.limited_samples, 0),
                    std::exchange(job.result.invalid_samples, 0)};
    std::set<std::string> models;
    for (std::size_t index = 0; index < workers.size(); ++index) {
        if (job.result.workers[index].samples > 0) models.insert(workers[index]->info().name);
        add(work.statistics, std::exchange(job.result.workers[index], {}));
    }
    work.statistics.device = fmt::format("{}", fmt::join(models, "; "));
    return work;
}

} // namespace

void RemoteWorker::post(std::function<void()> step) {
    thread_ = std::jthread{[earlier = std::move(thread_), next = std::move(step)]() mutable {
        earlier = {};
        next();
    }};
}

void RemoteWorker::train(std::uint32_t end_sample) {
    post([this, end_sample] {
        try {
            remote_->train(end_sample);
        } catch (const std::exception&) {
            training_failure_ = std::current_exception();
        }
    });
}

void RemoteWorker::join_round(std::shared_ptr<FrameJob> job, std::shared_ptr<Round> round) {
    post([this, frame = std::move(job), work = std::move(round)] {
        try {
            if (training_failure_) std::rethrow_exception(training_failure_);
            render(*frame, *work);
        } catch (const std::exception&) {
            const std::lock_guard lock{frame->mutex};
            if (!frame->failure) frame->failure = std::current_exception();
            // What the remote holds is unknown, so none of its units can be given to another.
            for (std::size_t worker = 0; worker < frame->result.workers.size(); ++worker) work->scheduler.fail(worker);
        }
    });
}

void RemoteWorker::render(FrameJob& job, Round& round) {
    {
        const std::lock_guard lock{job.mutex};
        if (!job.sampling_began) job.sampling_began = job.watch.seconds();
    }
    std::uint64_t finished = 0;
    do {
        const std::uint64_t committed = finished;
        while (const std::uint64_t paths = trace_batch(round)) round.scheduler.report(index_, finished += paths);
        if (finished > committed) commit(job, round);
    } while (round.scheduler.wait_for_work(index_));
}

std::uint64_t RemoteWorker::trace_batch(Round& round) {
    RemoteOrder order{RemoteOrder::Kind::trace, {}, round.pixels};
    std::uint64_t paths = 0;
    while (paths < batch_paths_) {
        const std::optional<WorkUnit> unit = round.scheduler.take(index_, batch_paths_ - paths);
        if (!unit) break;
        order.units.push_back(*unit);
        paths += unit->paths();
    }
    if (paths == 0) return 0;
    const Stopwatch watch;
    remote_->trace(order);
    const double growth = std::min(batch_seconds / watch.seconds(), 16.0);
    batch_paths_ = std::max(least_batch, static_cast<std::uint64_t>(growth * static_cast<double>(paths)));
    return paths;
}

void RemoteWorker::commit(FrameJob& job, Round& round) {
    // One at a time, so that the host never holds more than one further film.
    const std::lock_guard turn{job.collecting};
    RemoteWork work = remote_->collect();

    const std::lock_guard lock{job.mutex};
    if (round.scheduler.status() != FrameStatus::running) return;
    job.film.add(std::move(work.sums));
    round.count(round.scheduler.commit(index_), job.film);
    job.result.samples += work.statistics.samples;
    job.result.limited_samples += work.limited_samples;
    job.result.invalid_samples += work.invalid_samples;
    WorkerStatistics& statistics = job.result.workers[index_];
    add(statistics, work.statistics);
    if (work.statistics.device.size() > statistics.device.size()) statistics.device = work.statistics.device;
}

void follow_lead(const std::shared_ptr<FrameJob>& job, const std::vector<Worker*>& workers, RemoteLead& lead) {
    // The planes are the lead's.
    job->planes.finish();
    std::vector<double> speeds;
    for (RemoteOrder order = lead.next_order(); order.kind != RemoteOrder::Kind::end; order = lead.next_order()) {
        if (order.kind == RemoteOrder::Kind::hand_over) {
            lead.hand_over(take_work(*job, workers));
            continue;
        }
        if (order.kind == RemoteOrder::Kind::train) {
            const FrameStatus status = train(job, workers, speeds, order.end_sample, wait_until_ended);
            const std::lock_guard lock{job->mutex};
            if (status != FrameStatus::done) std::rethrow_exception(job->failure);
            lead.done();
            continue;
        }
        const RoundPlan plan{.work = {.more = std::move(order.units)}, .pixels = order.pixels};
        const auto round = std::make_shared<Round>(plan, job->learner.learned(), workers.size(), speeds);
        start_round(job, workers, round);
        wait_until_ended(round->scheduler);

        const std::lock_guard lock{job->mutex};
        if (round->scheduler.status() != FrameStatus::done) std::rethrow_exception(job->failure);
        speeds = round->scheduler.speeds();
        lead.done();
    }
}

} // namespace angara::engine
