// A renderer in another process as one more worker of a frame. How the two talk is the application's matter.
#pragma once

#include "film/film.h"
#include "render/renderer.h"
#include "render/scheduler.h"

namespace angara::engine {

struct RemoteOrder {
    enum class Kind { train, trace, hand_over, end };

    Kind kind = Kind::end;
    std::vector<WorkUnit> units;
    /// What the units' pixels stand for, as in a round.
    std::shared_ptr<const std::vector<std::uint32_t>> pixels;
    /// Training is for the samples before this one.
    std::uint32_t end_sample = 0;
};

/// What a remote renderer has done since it last handed over.
struct RemoteWork {
    Sums sums;
    /// Of all its workers together.
    WorkerStatistics statistics;
    std::uint64_t limited_samples = 0, invalid_samples = 0;
};

/// The other renderer, as the one that leads the frame sees it. Its calls wait for the answer.
class Remote {
public:
    Remote() = default;
    virtual ~Remote() = default;
    Remote(const Remote&) = delete;
    Remote& operator=(const Remote&) = delete;

    virtual void train(std::uint32_t end_sample) = 0;
    virtual void trace(const RemoteOrder& order) = 0;
    virtual RemoteWork collect() = 0;
};

/// The renderer that leads, as the other sees it.
class RemoteLead {
public:
    RemoteLead() = default;
    virtual ~RemoteLead() = default;
    RemoteLead(const RemoteLead&) = delete;
    RemoteLead& operator=(const RemoteLead&) = delete;

    virtual RemoteOrder next_order() = 0;
    /// Answers an order to train or to trace.
    virtual void done() = 0;
    virtual void hand_over(const RemoteWork& work) = 0;
};

} // namespace angara::engine
