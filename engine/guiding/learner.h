#pragma once

#include <memory>
#include <optional>
#include <span>

#include "controller/arena.h"
#include "guiding/schedule.h"
#include "guiding/survey.h"

namespace angara::engine {

/// Paths that are traced only to learn from: a small image of the whole frame.
struct TrainingPass {
    std::uint32_t width = 0, height = 0, samples = 0, seed = 0;
    /// The 64-bit words that they add to; see TrainingLayout.
    std::size_t sum_count = 0;
};

/// What has been learned so far, as kernels read it. It never changes, and all workers share it.
struct Guiding {
    Arena arena;
    gpu::GuidingLayout layout{};
    /// Set where it is for tracing that pass, and not the picture.
    std::optional<TrainingPass> training;
};

/// Takes a frame through its schedule: a survey, and then a training pass for each generation, which samples by the
/// generation before. Whoever traces the passes, and in whatever order, the result is the same.
class Learner {
public:
    Learner(Schedule schedule, std::uint32_t seed);

    const Schedule& schedule() const { return schedule_; }

    /// Whether the samples before `end` need another pass.
    bool needs_pass(std::uint32_t end) const {
        return learned_->layout.generation_count < schedule_.generations_before(end);
    }
    std::shared_ptr<const Guiding> begin_pass();
    /// Takes the sums of all its paths.
    void end_pass(std::span<const std::uint64_t> sums);

    /// For the picture's samples.
    const std::shared_ptr<const Guiding>& learned() const { return learned_; }

private:
    const Schedule schedule_;
    const std::uint32_t seed_;
    std::shared_ptr<const Guiding> learned_, pass_;
    std::uint32_t passes_ = 0;
    std::size_t region_count_ = 0;
    /// Of the last pass, and of all so far.
    std::vector<RegionPoint> points_;
    BrightnessMap brightness_;
};

} // namespace angara::engine
