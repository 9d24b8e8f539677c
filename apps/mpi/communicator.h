#pragma once

#include <memory>
#include <vector>

#include "angara/farm.h"
#include "common/console.h"

namespace angara::mpi {

/// The ranks of an MPI job as a farm. One thread of its own makes the MPI calls, and sleeps where MPI's would spin. It
/// also ties the ranks' ends together: a signal to one stops all, in good order, and an error or a rank that falls
/// silent ends the job.
class Communicator : public Farm {
public:
    /// Starts MPI. `patience` is the seconds after which a silent rank counts as dead.
    Communicator(cli::Console& console, double patience);

    /// The texts of the ranks on this machine, and this rank's place among them. All ranks call it together, before
    /// `open`.
    std::pair<std::vector<std::string>, std::size_t> exchange_on_machine(const std::string& text);

    int rank() const override;
    int size() const override;
    /// Starts the thread.
    void open(Responder responder) override;
    void send(int to, int channel, std::string bytes) override;
    std::string receive(int from, int channel) override;
    std::string ask_lead(std::string question) override;
    /// Ends MPI, together with all other ranks.
    void close() override;

private:
    struct State;
    /// Shared with the thread and the console, since the process may end from either.
    std::shared_ptr<State> state_;
};

} // namespace angara::mpi
