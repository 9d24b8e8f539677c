#pragma once

#include <functional>
#include <thread>

#include "render/frame_job.h"
#include "render/remote.h"
#include "render/worker.h"

namespace angara::engine {

/// Takes units from a round's scheduler on behalf of a remote renderer, about half a second's worth at a time. The sums
/// stay there until the round ends.
class RemoteWorker {
public:
    RemoteWorker(std::size_t index, std::shared_ptr<Remote> remote) : index_(index), remote_(std::move(remote)) {}

    /// These return at once, and are carried out in order. The worker takes no units while it trains, so a slow one
    /// does not hold the others up.
    void train(std::uint32_t end_sample);
    void join_round(std::shared_ptr<FrameJob> job, std::shared_ptr<Round> round);

private:
    void post(std::function<void()> step);
    void render(FrameJob& job, Round& round);
    std::uint64_t trace_batch(Round& round);
    void commit(FrameJob& job, Round& round);

    static constexpr std::uint64_t least_batch = 1 << 14;

    const std::size_t index_;
    const std::shared_ptr<Remote> remote_;
    std::uint64_t batch_paths_ = least_batch;
    std::exception_ptr training_failure_;
    std::jthread thread_;
};

/// The other end: has `workers` obey the lead's orders. Throws once they have all failed.
void follow_lead(const std::shared_ptr<FrameJob>& job, const std::vector<Worker*>& workers, RemoteLead& lead);

} // namespace angara::engine
