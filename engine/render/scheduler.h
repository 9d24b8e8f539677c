#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace angara::engine {

/// Some samples of some pixels. Pixels are indices into an order that the scheduler need not know.
struct WorkUnit {
    static constexpr std::uint32_t max_samples = 32;
    static constexpr std::uint64_t max_paths = std::uint64_t{1} << 28;

    std::uint32_t first_pixel = 0, pixel_count = 0, first_sample = 0, sample_count = 0;

    std::uint64_t paths() const { return std::uint64_t{pixel_count} * sample_count; }
};

struct FrameWork {
    std::uint32_t pixel_count = 0, first_sample = 0, sample_count = 0;
    /// Seconds from the first `take`. It ends the frame between passes, and not before `least_samples` have begun.
    std::optional<double> time_limit;
    std::uint32_t least_samples = 1;
    /// Further samples for other runs of pixels, in order. They may be larger than a unit.
    std::vector<WorkUnit> more;
};

enum class FrameStatus { running, done, cancelled, all_workers_failed };

struct FrameProgress {
    /// Paths. `done` falls when a worker fails. With a time limit, `total` is an estimate until the frame is done.
    std::uint64_t done = 0, total = 0;
};

/// Shares one frame between workers, in passes over all pixels. Thread-safe. A worker does this:
///
///     do {
///         do {
///             while (there is room && (unit = take(worker, room))) start the unit;
///             advance the paths in flight, and report(worker, finished);
///         } while (paths are in flight || (unit = take(worker, room)));
///         add the sums to the host's film, and commit(worker);
///     } while (wait_for_work(worker));
///
/// It may begin late or never: the frame waits only for workers that hold units.
class Scheduler {
public:
    /// Seconds from any origin.
    using Clock = std::function<double()>;

    /// `speeds` is empty, or what `speeds()` gave for the previous frame. Without `clock`, time is the steady clock's.
    Scheduler(const FrameWork& frame, std::size_t worker_count, const std::vector<double>& speeds = {},
              Clock clock = {});
    ~Scheduler();
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;

    /// A unit of at most `wanted_paths`, or of one pixel where that is more. It is smaller or missing at the end of a
    /// pass, while the worker's speed is unknown, and where the worker would finish after the faster ones. A refusal
    /// is not final: ask again after each `report`, and before a `commit`.
    std::optional<WorkUnit> take(std::size_t worker, std::uint64_t wanted_paths);

    /// All paths that the worker has finished in this frame, committed ones too.
    void report(std::size_t worker, std::uint64_t finished_paths);

    /// The worker has finished all that it took, and added its sums to the host's film. Returns the units taken since
    /// its last commit.
    std::vector<WorkUnit> commit(std::size_t worker);

    /// The worker leaves the frame, and its uncommitted units go back on the list.
    void fail(std::size_t worker);

    /// Blocks a worker that holds no units until it should `take` again (true), or has no more to do in this frame.
    bool wait_for_work(std::size_t worker);

    /// Ends the frame within a pass, once the units that were taken are committed. No pixel is left with a gap in its
    /// samples, so those of a failed worker are still done.
    void pause();
    /// Ends a frame that is still running.
    void cancel();

    /// Returns when the frame has ended, or after `timeout`.
    FrameStatus wait(std::chrono::milliseconds timeout);
    FrameStatus status() const;
    FrameProgress progress() const;

    /// Of the passes begun so far: once the frame is done without a pause, the most that a pixel gained.
    std::uint32_t samples_per_pixel() const;

    /// Paths a second for each worker; 0 where that is unknown or the worker has failed.
    std::vector<double> speeds() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace angara::engine
