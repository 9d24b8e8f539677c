#pragma once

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

    /// Returns once the worker has left the round before.
    void join_round(std::shared_ptr<FrameJob> job, std::shared_ptr<Round> round);

private:
    void render(FrameJob& job, Round& round);
    std::uint64_t trace_batch(Round& round);
    void commit(FrameJob& job, Round& round);

    static constexpr std::uint64_t least_batch = 1 << 14;

    const std::size_t index_;
    const std::shared_ptr<Remote> remote_;
    std::uint64_t batch_paths_ = least_batch;
    std::jthread thread_;
};

/// The other end: has `workers` obey the lead's orders. Throws once they have all failed.
void follow_lead(const std::shared_ptr<FrameJob>& job, const std::vector<Worker*>& workers, RemoteLead& lead);

} // namespace angara::engine
