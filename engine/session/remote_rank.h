// The two ends of the connection over which ranks share a frame.
#pragma once

#include "render/remote.h"
#include "session/farm_message.h"

namespace angara::engine {

/// Another rank, on rank 0.
class RemoteRank : public Remote {
public:
    RemoteRank(Mail mail, int rank) : mail_(mail), rank_(rank) {}

    void train(std::uint32_t end_sample) override;
    void trace(const RemoteOrder& order) override;
    RemoteWork collect() override;

private:
    const Mail mail_;
    const int rank_;
    /// The list that the rank has.
    std::shared_ptr<const std::vector<std::uint32_t>> pixels_;
};

/// Rank 0, on another.
class LeadRank : public RemoteLead {
public:
    explicit LeadRank(Mail mail) : mail_(mail) {}

    RemoteOrder next_order() override;
    void done() override;
    void hand_over(const RemoteWork& work) override;

private:
    const Mail mail_;
    std::shared_ptr<const std::vector<std::uint32_t>> pixels_;
};

/// The order that ends a rank's part in a frame.
void dismiss(Mail mail, int rank);

/// All but the queue's report.
void put_statistics(Message& message, const WorkerStatistics& statistics);
WorkerStatistics take_statistics(Message& message);

} // namespace angara::engine
