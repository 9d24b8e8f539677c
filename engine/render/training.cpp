#include "render/training.h"

namespace angara::engine {

FrameStatus train(const std::shared_ptr<FrameJob>& job, const Team& team, const std::vector<double>& speeds,
                  std::uint32_t end, const std::function<FrameStatus(Scheduler&)>& wait) {
    while (job->learner.needs_pass(end)) {
        const std::shared_ptr<const Guiding> guiding = job->learner.begin_pass();
        const TrainingPass& pass = guiding->training.value();
        const auto round = std::make_shared<Round>(RoundPlan{{pass.width * pass.height, 0, pass.samples}}, guiding,
                                                   team.size(), speeds);
        // Also when `wait` throws, the workers must stop.
        const std::unique_ptr<Scheduler, void (*)(Scheduler*)> stopper{
            &round->scheduler, [](Scheduler* scheduler) { scheduler->cancel(); }};
        start_round(job, team, round);
        if (const FrameStatus status = wait(round->scheduler); status != FrameStatus::done) return status;
        job->learner.end_pass(round->training_sums.values);
    }
    return FrameStatus::done;
}

} // namespace angara::engine
