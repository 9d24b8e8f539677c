#pragma once

#include <exception>
#include <mutex>
#include <optional>

#include "base/stopwatch.h"
#include "film/film.h"
#include "render/renderer.h"
#include "render/scheduler.h"

namespace angara::engine {

/// One frame, as its workers share it. A worker that comes late may hold it after the frame is over.
struct FrameJob {
    FrameJob(std::shared_ptr<const CompiledScene> compiled, const RenderSettings& chosen, std::size_t workers,
             const std::vector<double>& speeds);

    const std::shared_ptr<const CompiledScene> scene;
    const RenderSettings settings;
    const Stopwatch watch;

    /// Guards the film's sums and all that follows the scheduler.
    std::mutex mutex;
    Film film;
    Scheduler scheduler;
    RenderResult result;
    /// When the first worker was ready to sample, on `watch`.
    std::optional<double> sampling_began;
    /// Why the first worker that failed did.
    std::exception_ptr failure;
};

} // namespace angara::engine
