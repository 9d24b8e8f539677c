#pragma once

#include <functional>
#include <string>

namespace angara {

/// Carries bytes between the processes that run one batch together, each with the same scenes, options and build. They
/// share the samples of one frame, or the frames of several. Rank 0 leads: it writes a shared frame and the reports,
/// and every message is to it or from it.
///
/// Calls come from several threads at once. The messages of one channel between two ranks must keep their order. A
/// batch waits for ever for a rank that is gone, so noticing that is the farm's job.
class Farm {
public:
    /// Channels count from 0.
    static constexpr int channels = 8;
    /// Returns at once, and may be called on any thread.
    using Responder = std::function<std::string(std::string question)>;

    Farm() = default;
    virtual ~Farm() = default;
    Farm(const Farm&) = delete;
    Farm& operator=(const Farm&) = delete;

    virtual int rank() const = 0;
    virtual int size() const = 0;

    /// Called before any message. Rank 0 gives the responder each question of `ask_lead`.
    virtual void open(Responder responder) = 0;
    /// Does not wait for the receiver.
    virtual void send(int to, int channel, std::string bytes) = 0;
    /// These wait.
    virtual std::string receive(int from, int channel) = 0;
    virtual std::string ask_lead(std::string question) = 0;
    /// Called after the last message, unless the batch fails.
    virtual void close() = 0;
};

} // namespace angara
