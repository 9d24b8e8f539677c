#pragma once

#include <exception>
#include <mutex>
#include <optional>

#include "base/stopwatch.h"
#include "film/aovs.h"
#include "render/plane_duty.h"
#include "render/renderer.h"
#include "render/round.h"

namespace angara::engine {

/// One frame, as its workers share it. A worker that comes late may hold it after the frame is over.
struct FrameJob {
    /// `strengths` has an entry for each worker, as for PlaneDuty.
    FrameJob(std::shared_ptr<const CompiledScene> compiled, const RenderSettings& chosen,
             const std::vector<std::uint64_t>& strengths);

    const std::shared_ptr<const CompiledScene> scene;
    const RenderSettings settings;
    const AovPlan aovs;
    const Stopwatch watch;
    PlaneDuty planes;
    /// For the thread that leads the frame.
    Learner learner;
    /// Held while a remote worker's sums are fetched.
    std::mutex collecting;

    /// Guards the film's contents and all that follows it.
    std::mutex mutex;
    Film film;
    RenderResult result;
    /// When the first worker was ready to sample, on `watch`.
    std::optional<double> sampling_began;
    /// Why the first worker that failed did.
    std::exception_ptr failure;
};

} // namespace angara::engine
