#pragma once

#include <condition_variable>
#include <mutex>

#include "render/scheduler.h"

namespace angara::engine {

/// Decides which worker fills a frame's planes: the first to ask among the strongest that have not failed. Thread-safe.
class PlaneDuty {
public:
    /// A strength is 0 for a worker that takes no part. Where the frame has no planes, the duty is done from the start.
    PlaneDuty(std::vector<std::uint64_t> strengths, bool has_planes);

    /// Whether the worker would get the duty if nobody else had it.
    bool suits(std::size_t worker) const;
    /// Whether the duty is now the worker's.
    bool claim(std::size_t worker);
    /// Stands by until the duty is the worker's (true), or has ended.
    bool wait_and_claim(std::size_t worker);

    void finish() { end(FrameStatus::done); }
    void cancel() { end(FrameStatus::cancelled); }
    /// The worker leaves the frame, and gives back the duty if it has it.
    void fail(std::size_t worker);

    /// Returns when the duty has ended, or after `timeout`.
    FrameStatus wait(std::chrono::milliseconds timeout);
    FrameStatus status() const;

private:
    bool is_strongest(std::size_t worker) const;
    bool try_claim(std::size_t worker);
    void end(FrameStatus outcome);

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    /// 0 for a worker that has failed.
    std::vector<std::uint64_t> strengths_;
    std::optional<std::size_t> holder_;
    FrameStatus status_;
};

} // namespace angara::engine
