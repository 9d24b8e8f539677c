#include "render/scheduler.h"

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <deque>
#include <limits>
#include <mutex>
#include <utility>

#include "base/stopwatch.h"

namespace angara::engine {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

/// The part of its pool that a worker of unknown speed is measured on. So few paths take hardly longer than one, and
/// since all are measured equally underfilled, their speeds compare.
constexpr double trial_share = 1.0 / 128;
/// Seconds that a slow worker needs beyond its throughput, to see its longest paths out and to commit.
constexpr double wind_down_time = 0.05;
/// Seconds for which others hold back for a worker that is probably faster, but has yet to ask or to be measured.
constexpr double expected_for = 0.05;

/// Before a worker is measured, the size of its pool tells a GPU from a CPU.
bool probably_far_faster(double pool, double other_pool) { return other_pool > 0 && pool > 16 * other_pool; }

/// Paths for each busy second, over the recent past.
class Speedometer {
public:
    void add(double paths, double seconds) {
        constexpr double memory_seconds = 0.25;
        // A report without progress must not make a measured speed unknown again.
        const double kept = paths > 0 ? std::exp(-seconds / memory_seconds) : 1;
        paths_ = paths_ * kept + paths;
        seconds_ = seconds_ * kept + seconds;
    }

    /// 0 until a path has finished.
    double speed() const { return paths_ / std::max(seconds_, 1e-9); }

private:
    double paths_ = 0, seconds_ = 0;
};

struct Worker {
    /// The time of its first `take`, and the most paths that it has asked for.
    std::optional<double> joined;
    double pool = 0;
    bool failed = false;
    std::vector<WorkUnit> uncommitted;
    /// Paths of this frame: committed <= finished <= taken.
    std::uint64_t committed = 0, finished = 0, taken = 0;
    Speedometer speedometer;
    /// Of the last report, or of the end of idleness.
    double busy_since = 0;

    double backlog() const { return static_cast<double>(taken - finished); }

    bool is_new(double now) const { return now - joined.value_or(0) < expected_for; }
    /// Whether the others can count on its help.
    bool counts(double now) const { return !failed && (joined || is_new(now)); }

    /// The paths that it is trusted to finish in `seconds`. The slower a worker, the less is gained from its last units
    /// and the more is lost by misjudging them.
    double quota(double seconds, double top_speed) const {
        const double speed = speedometer.speed();
        const double caution = 1 - speed / top_speed;
        return speed * (seconds * (1 - caution / 2) - caution * wind_down_time);
    }

    void advance(std::uint64_t finished_paths, double now) {
        if (finished == taken) return;
        finished_paths = std::clamp(finished_paths, finished, taken);
        speedometer.add(static_cast<double>(finished_paths - finished), now - busy_since);
        finished = finished_paths;
        busy_since = now;
    }
};

/// The workers together.
struct Team {
    /// Seconds since the first `take`.
    double now = 0;
    /// Of those that can be counted on, and whose speed is known.
    double speed = 0, top_speed = 0;
    /// The largest of the workers that are measured, and of those that have just joined and are being measured.
    double measured_pool = 0, untried_pool = 0;
    std::uint64_t finished = 0;
    /// How many have not failed, and how many hold units.
    std::size_t alive = 0, holding = 0;
};

} // namespace

struct Scheduler::State {
    double elapsed() const { return start ? clock() - *start : 0; }

    Team team() const {
        Team sum{.now = elapsed()};
        for (const Worker& worker : workers) {
            sum.finished += worker.finished;
            if (worker.failed) continue;
            ++sum.alive;
            if (!worker.uncommitted.empty()) ++sum.holding;
            if (!worker.counts(sum.now)) continue;
            if (worker.is_new(sum.now) && worker.speedometer.speed() == 0 && worker.backlog() > 0) {
                sum.untried_pool = std::max(sum.untried_pool, worker.pool);
            }
            if (worker.speedometer.speed() > 0) sum.measured_pool = std::max(sum.measured_pool, worker.pool);
            sum.speed += worker.speedometer.speed();
            sum.top_speed = std::max(sum.top_speed, worker.speedometer.speed());
        }
        return sum;
    }

    /// Of the frame's first `samples`.
    std::uint64_t paths_of(std::uint32_t samples) const {
        std::uint64_t paths = 0;
        for (const WorkUnit& block : blocks) {
            const std::uint32_t within = std::min(samples, block.sample_count);
            paths += std::uint64_t{block.pixel_count} * within;
            samples -= within;
        }
        return paths;
    }

    /// What has not begun of the first block that has any such samples.
    WorkUnit rest_of_block() const {
        std::uint32_t skipped = begun;
        for (const WorkUnit& block : blocks) {
            if (skipped < block.sample_count)
                return {block.first_pixel, block.pixel_count, block.first_sample + skipped,
                        block.sample_count - skipped};
            skipped -= block.sample_count;
        }
        return {};
    }

    /// How many more samples for each pixel fit in the time limit, after the passes that have begun.
    double samples_that_fit(const Team& all, double time_limit) const {
        const double seconds = all.now;
        if (seconds <= 0) return 0;
        // The recent speed may be that of an easy part of the picture; the frame's mean, of a worker that has failed.
        const double speed = std::min(all.speed, static_cast<double>(all.finished) / seconds);
        const double paths = speed * (time_limit - seconds) - static_cast<double>(paths_of(begun) - all.finished);
        return std::max(0.0, std::floor(paths / std::max(rest_of_block().pixel_count, 1U)));
    }

    /// The samples for each pixel that the frame is expected to end with.
    std::uint32_t expected_samples(const Team& all) const {
        if (status == FrameStatus::done) return begun;
        if (!frame.time_limit) return all_samples;
        const double samples = begun + samples_that_fit(all, *frame.time_limit);
        return static_cast<std::uint32_t>(std::min<double>(samples, all_samples));
    }

    std::uint32_t next_pass_samples(const Team& all) const {
        const std::uint32_t most = std::min(WorkUnit::max_samples, rest_of_block().sample_count);
        if (!frame.time_limit) return most;
        if (begun < frame.least_samples) return std::min(most, frame.least_samples - begun);
        // A pass cannot be cut short, so it takes half the time left, and is no leap from what has been measured.
        const double samples = std::min(std::ceil(samples_that_fit(all, *frame.time_limit) / 2), 2.0 * begun);
        return static_cast<std::uint32_t>(std::min<double>(samples, most));
    }

    /// Begins a pass when the list is empty, and ends the frame when nothing is left of it.
    void update() {
        if (status != FrameStatus::running) return;
        const Team all = team();
        if (const std::uint32_t samples = list.empty() && !paused ? next_pass_samples(all) : 0) {
            list.push_back(rest_of_block());
            list.back().sample_count = samples;
            pass_is_open = true;
            begun += samples;
            changed.notify_all();
        }
        if (list.empty() && all.holding == 0) {
            end(FrameStatus::done);
        } else if (all.alive == 0) {
            end(FrameStatus::all_workers_failed);
        }
    }

    void end(FrameStatus outcome) {
        status = outcome;
        changed.notify_all();
    }

    /// The time in which the workers finish `paths`, each within its quota, or its backlog where that is more.
    double seconds_to_finish(double paths, const Team& all) const {
        if (all.top_speed == 0) return unlimited;
        double low = 0, high = paths / all.top_speed;
        for (int halving = 0; halving < 16; ++halving) {
            const double seconds = (low + high) / 2;
            double finished = 0;
            for (const Worker& worker : workers) {
                if (worker.counts(all.now))
                    finished += std::max(worker.backlog(), worker.quota(seconds, all.top_speed));
            }
            (finished < paths ? low : high) = seconds;
        }
        return high;
    }

    /// The most unfinished paths that a worker may hold without ending after the others.
    double backlog_limit(const Worker& worker, double paths_of_a_pixel) const {
        const Team all = team();
        if (probably_far_faster(all.untried_pool, worker.pool)) return paths_of_a_pixel;
        // Never held back, the fastest worker ends no later than it would alone.
        const double speed = worker.speedometer.speed();
        if (all.alive == 1 || (speed > 0 && speed >= all.top_speed)) return unlimited;

        const auto paths_left = static_cast<double>(paths_of(expected_samples(all)) - all.finished);
        const double seconds_left = seconds_to_finish(paths_left, all);
        if (speed > 0) return worker.quota(seconds_left, all.top_speed);
        // In a run of short frames, a GPU that came late would otherwise never be tried.
        if (seconds_left < 2 * wind_down_time && !probably_far_faster(worker.pool, all.measured_pool)) return 0;
        return std::max(trial_share * worker.pool, paths_of_a_pixel);
    }

    /// How many pixels of the list's first unit a worker may take now.
    std::uint32_t pixels_for(const Worker& worker, std::uint64_t wanted_paths) const {
        if (status != FrameStatus::running || worker.failed || list.empty() || wanted_paths == 0) return 0;
        const WorkUnit& unit = list.front();
        const double samples = unit.sample_count;
        const double wanted = std::max(samples, static_cast<double>(std::min(wanted_paths, WorkUnit::max_paths)));
        const double paths = std::min(wanted, backlog_limit(worker, samples) - worker.backlog());
        return static_cast<std::uint32_t>(std::clamp<double>(paths / samples, 0, unit.pixel_count));
    }

    WorkUnit remove_from_list(std::uint32_t pixels) {
        WorkUnit& rest = list.front();
        const WorkUnit unit{rest.first_pixel, pixels, rest.first_sample, rest.sample_count};
        rest.first_pixel += pixels;
        rest.pixel_count -= pixels;
        if (rest.pixel_count == 0) list.pop_front();
        if (list.empty()) pass_is_open = false;
        return unit;
    }

    FrameWork frame;
    /// All its work.
    std::vector<WorkUnit> blocks;
    std::uint32_t all_samples = 0;
    Clock clock;

    /// Guards what follows.
    std::mutex mutex;
    std::condition_variable changed;
    std::vector<Worker> workers;
    /// What nobody holds of the passes that have begun.
    std::deque<WorkUnit> list;
    /// Whether the list's last unit is one that nobody has ever held.
    bool pass_is_open = false;
    bool paused = false;
    /// The samples of those passes.
    std::uint32_t begun = 0;
    std::optional<double> start;
    FrameStatus status = FrameStatus::running;
};

Scheduler::Scheduler(const FrameWork& frame, std::size_t worker_count, const std::vector<double>& speeds, Clock clock)
    : state_(std::make_unique<State>()) {
    state_->frame = frame;
    state_->blocks = frame.more;
    if (frame.pixel_count > 0)
        state_->blocks.insert(state_->blocks.begin(), {0, frame.pixel_count, frame.first_sample, frame.sample_count});
    for (const WorkUnit& block : state_->blocks) state_->all_samples += block.sample_count;
    state_->clock = clock ? std::move(clock) : [stopwatch = Stopwatch{}] { return stopwatch.seconds(); };
    state_->workers.resize(worker_count);
    for (std::size_t index = 0; index < std::min(worker_count, speeds.size()); ++index) {
        constexpr double weight_seconds = 0.02;
        if (speeds[index] > 0) state_->workers[index].speedometer.add(speeds[index] * weight_seconds, weight_seconds);
    }
    state_->update();
}

Scheduler::~Scheduler() = default;

std::optional<WorkUnit> Scheduler::take(std::size_t worker, std::uint64_t wanted_paths) {
    const std::lock_guard lock{state_->mutex};
    Worker& taker = state_->workers.at(worker);
    const double now = state_->clock();
    if (!state_->start) state_->start = now;
    if (!taker.joined) taker.joined = state_->elapsed();
    taker.pool = std::max(taker.pool, static_cast<double>(wanted_paths));
    state_->update();

    const std::uint32_t pixels = state_->pixels_for(taker, wanted_paths);
    if (pixels == 0) return std::nullopt;
    const WorkUnit unit = state_->remove_from_list(pixels);
    if (taker.finished == taker.taken) taker.busy_since = now;
    taker.taken += unit.paths();
    taker.uncommitted.push_back(unit);
    return unit;
}

void Scheduler::report(std::size_t worker, std::uint64_t finished_paths) {
    const std::lock_guard lock{state_->mutex};
    state_->workers.at(worker).advance(finished_paths, state_->clock());
}

std::vector<WorkUnit> Scheduler::commit(std::size_t worker) {
    const std::lock_guard lock{state_->mutex};
    Worker& committer = state_->workers.at(worker);
    committer.advance(committer.taken, state_->clock());
    committer.committed = committer.taken;
    std::vector<WorkUnit> units = std::exchange(committer.uncommitted, {});
    state_->update();
    return units;
}

void Scheduler::fail(std::size_t worker) {
    const std::lock_guard lock{state_->mutex};
    Worker& leaver = state_->workers.at(worker);
    leaver.failed = true;
    leaver.taken = leaver.finished = leaver.committed;
    state_->list.insert(state_->list.begin(), leaver.uncommitted.begin(), leaver.uncommitted.end());
    leaver.uncommitted.clear();
    state_->update();
    state_->changed.notify_all();
}

bool Scheduler::wait_for_work(std::size_t worker) {
    // A worker's limit also moves with time and with the others' reports, which wake nobody.
    constexpr std::chrono::milliseconds recheck_interval{10};
    std::unique_lock lock{state_->mutex};
    const Worker& waiter = state_->workers.at(worker);
    while (true) {
        state_->update();
        if (state_->status != FrameStatus::running || waiter.failed) return false;
        if (!waiter.joined || state_->pixels_for(waiter, 1) > 0) return true;
        state_->changed.wait_for(lock, recheck_interval);
    }
}

void Scheduler::pause() {
    const std::lock_guard lock{state_->mutex};
    state_->paused = true;
    if (std::exchange(state_->pass_is_open, false)) state_->list.pop_back();
    state_->update();
}

void Scheduler::cancel() {
    const std::lock_guard lock{state_->mutex};
    if (state_->status == FrameStatus::running) state_->end(FrameStatus::cancelled);
}

FrameStatus Scheduler::wait(std::chrono::milliseconds timeout) {
    std::unique_lock lock{state_->mutex};
    state_->changed.wait_for(lock, timeout, [&] { return state_->status != FrameStatus::running; });
    return state_->status;
}

FrameStatus Scheduler::status() const {
    const std::lock_guard lock{state_->mutex};
    return state_->status;
}

FrameProgress Scheduler::progress() const {
    const std::lock_guard lock{state_->mutex};
    const Team all = state_->team();
    return {all.finished, state_->paths_of(state_->expected_samples(all))};
}

std::uint32_t Scheduler::samples_per_pixel() const {
    const std::lock_guard lock{state_->mutex};
    return state_->begun;
}

std::vector<double> Scheduler::speeds() const {
    const std::lock_guard lock{state_->mutex};
    std::vector<double> speeds;
    speeds.reserve(state_->workers.size());
    for (const Worker& worker : state_->workers) speeds.push_back(worker.failed ? 0 : worker.speedometer.speed());
    return speeds;
}

} // namespace angara::engine
