#pragma once

#include <span>

#include "film/film.h"
#include "guiding/learner.h"
#include "render/scheduler.h"

namespace angara::engine {

/// More samples for some of a frame's pixels. Between two rounds, all that the devices have done is in the host's film.
struct RoundPlan {
    FrameWork work;
    /// What the work's pixels stand for; null for all of the film's. It rises within each of the work's runs.
    std::shared_ptr<const std::vector<std::uint32_t>> pixels;
    /// The samples by which some pixels are behind others after a pause.
    std::uint32_t lag = 0;

    /// Of all its runs together.
    std::uint32_t sample_count() const;
    /// Moves all to later samples.
    void shift(std::uint32_t samples);
};

/// Takes each pixel from its count to its goal, but not beyond `end`. Without `goals`, all go to `end`. A time limit
/// cannot end the round before the pixels that are behind have caught up. Samples count from the start of the film's
/// open run.
RoundPlan plan_round(const Film& film, std::span<const std::uint32_t> goals, std::uint32_t end);

/// A round as its workers share it.
struct Round {
    Round(const RoundPlan& plan, std::shared_ptr<const Guiding> learned, std::size_t workers,
          const std::vector<double>& speeds)
        : pixels(plan.pixels), guiding(std::move(learned)), scheduler(plan.work, workers, speeds) {}

    /// Records in the film that it has gained the samples of these units.
    void count(std::span<const WorkUnit> units, Film& film) const;

    const std::shared_ptr<const std::vector<std::uint32_t>> pixels;
    const std::shared_ptr<const Guiding> guiding;
    Scheduler scheduler;
    /// Where the round is a training pass, this takes the film's place. The frame's mutex guards it.
    Sums training_sums;
};

} // namespace angara::engine
