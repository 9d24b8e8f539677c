// The two ends of a shared frame's talk.
#pragma once

#include "mpi/post.h"
#include "render/remote.h"

namespace angara::mpi {

/// Another rank, on rank 0.
class RemoteRank : public engine::Remote {
public:
    RemoteRank(Post& post, int rank) : post_(post), rank_(rank) {}

    void trace(const engine::RemoteOrder& order) override;
    engine::RemoteWork collect() override;

private:
    Post& post_;
    const int rank_;
    /// The list that the rank has.
    std::shared_ptr<const std::vector<std::uint32_t>> pixels_;
};

/// Rank 0, on another.
class LeadRank : public engine::RemoteLead {
public:
    explicit LeadRank(Post& post) : post_(post) {}

    engine::RemoteOrder next_order() override;
    void traced() override;
    void hand_over(const engine::RemoteWork& work) override;

private:
    Post& post_;
    std::shared_ptr<const std::vector<std::uint32_t>> pixels_;
};

/// The order that ends a rank's part in a frame.
void dismiss(Post& post, int rank);

/// All but the queue's report.
void put_statistics(Message& message, const engine::WorkerStatistics& statistics);
engine::WorkerStatistics take_statistics(Message& message);

} // namespace angara::mpi
