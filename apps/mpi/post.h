#pragma once

#include <functional>
#include <memory>

#include "common/console.h"
#include "mpi/message.h"

namespace angara::mpi {

enum class Tag { begin, hello, order, answer, claim, frame, tally, alive, stop, stopped };

/// Messages between rank 0 and the others, for any thread. One thread of its own makes the MPI calls, and sleeps where
/// MPI's would spin. It also ties the ranks' ends together: a signal to one stops all, in good order, and an error or
/// a rank that falls silent ends the job.
class Post {
public:
    /// Answers a claim on rank 0, on the post's thread.
    using ClaimHandler = std::function<Message(Message)>;

    /// Starts MPI. `patience` is the seconds after which a silent rank counts as dead.
    Post(cli::Console& console, double patience);
    Post(const Post&) = delete;
    Post& operator=(const Post&) = delete;
    ~Post() = default;

    int rank() const;
    int size() const;

    /// The texts of the ranks on this machine, and this rank's place among them. All ranks call it together.
    std::pair<std::vector<std::string>, std::size_t> exchange_on_machine(const std::string& text);

    /// Starts the thread. Only `exchange_on_machine` comes before it.
    void open(ClaimHandler on_claim);

    /// Returns at once.
    void send(int to, Tag tag, Message message = {});
    Message receive(int from, Tag tag);

    /// Ends MPI, together with all other ranks.
    void close();

private:
    struct State;
    /// Shared with the thread and the console, since the process may end from either.
    std::shared_ptr<State> state_;
};

} // namespace angara::mpi
