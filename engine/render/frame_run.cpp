#include "render/frame_run.h"

#include <algorithm>
#include <list>

#include "film/adaptive.h"
#include "render/film_keeper.h"
#include "render/remote_worker.h"
#include "render/training.h"

namespace angara::engine {
namespace {

class FrameRun {
public:
    FrameRun(std::shared_ptr<FrameJob> job, const Team& team, std::vector<double>& speeds, const FrameWatcher& watcher,
             const FrameLinks& links)
        : job_(std::move(job)), settings_(job_->settings), wanted_(settings_.samples), team_(team), speeds_(speeds),
          watcher_(watcher), keeper_(links.keeper.get()) {
        for (const auto& remote : links.remotes) remotes_.emplace_back(team_.size() + remotes_.size(), remote);
        std::optional<SampleGoals> earlier_goals;
        if (keeper_ != nullptr) {
            FilmKeeper::Start start = keeper_->restore(job_->film, job_->result.workers);
            wanted_ = start.samples;
            earlier_goals = std::move(start.goals);
            job_->result.earlier_devices = std::move(start.earlier_devices);
            if (!job_->film.planes().empty()) job_->planes.finish();
        }
        goals_ = settings_.noise_threshold ? earlier_goals.value_or(first_goals(*settings_.noise_threshold))
                                           : SampleGoals{wanted_};
    }

    /// Also when the watcher throws, the workers must stop.
    ~FrameRun() {
        if (round_) round_->scheduler.cancel();
        job_->planes.cancel();
    }

    FrameRun(const FrameRun&) = delete;
    FrameRun& operator=(const FrameRun&) = delete;

    FrameStatus run() {
        for (RoundPlan plan = next_round(); plan.sample_count() > 0; plan = next_round()) {
            if (planes_failed()) break;
            if (round_ && plan.lag == 0 && is_out_of_time()) break;
            if (round_ && keeper_ != nullptr && keeper_->is_due(true)) keep(false);
            if (round_ && watcher_.show_film) watcher_.show_film(unfinished());
            const Training training = train_for(plan);
            if (training == Training::cancelled) return FrameStatus::cancelled;
            if (training == Training::out_of_time) break;
            if (const FrameStatus status = run_round(plan); status != FrameStatus::done) return status;
            // The scheduler found that no further pass fits in the time.
            if (!paused_ && round_->scheduler.samples_per_pixel() < plan.sample_count()) break;
        }
        for (Worker* worker : team_) {
            if (worker != nullptr) worker->stand_by(job_);
        }
        const FrameStatus status = wait_for(job_->planes);
        if (status != FrameStatus::cancelled && keeper_ != nullptr) keep(status == FrameStatus::done);
        const std::lock_guard lock{job_->mutex};
        job_->result.samples_per_pixel = static_cast<int>(job_->film.sample_range().second);
        return status;
    }

private:
    /// Remotes do not trace them, so there can be no image then, though sampling could go on.
    bool planes_failed() const { return job_->planes.status() == FrameStatus::all_workers_failed; }

    double sampling_seconds() const {
        const std::lock_guard lock{job_->mutex};
        return job_->sampling_began ? job_->watch.seconds() - *job_->sampling_began : 0;
    }

    std::optional<double> seconds_left() const {
        if (!settings_.time_limit) return {};
        return *settings_.time_limit - sampling_seconds();
    }

    bool is_out_of_time() const { return seconds_left().value_or(1) <= 0; }

    /// Between rounds no worker touches the sums, and once the planes are done none touches them.
    UnfinishedFrame unfinished() const {
        const std::lock_guard lock{job_->mutex};
        return {job_->film, job_->aovs, job_->planes.status() == FrameStatus::done, job_->result.workers};
    }

    void keep(bool is_finished) {
        keeper_->keep(unfinished(), goals_, is_finished);
        kept_paths_ = progress().done;
    }

    /// Where the next training pass is due. A round that ends there shows its samples sooner, but takes a readback.
    std::uint32_t next_generation() const {
        const Schedule& schedule = job_->learner.schedule();
        const std::uint32_t offset = job_->film.open_run().first;
        const std::size_t begun = schedule.generations_before(offset + reached_ + 1);
        return begun < schedule.generations.size() ? schedule.generations[begun].first_sample - offset : wanted_;
    }

    /// Empty once every pixel has its samples.
    RoundPlan next_round() {
        const std::lock_guard lock{job_->mutex};
        for (;;) {
            if (reached_ == wanted_) return {};
            if (reached_ == goals_.until) raise_goals(goals_, job_->film, job_->aovs, *settings_.noise_threshold);
            end_ = std::min(goals_.until, wanted_);
            if (watcher_.show_film && reached_ < WorkUnit::max_samples)
                end_ = std::min(end_, std::max(2 * reached_, 1U));
            if (settings_.time_limit || watcher_.wants_film || keeper_ != nullptr)
                end_ = std::min(end_, next_generation());
            RoundPlan plan = plan_round(job_->film, goals_.of_pixel, end_);
            if (plan.sample_count() > 0) return plan;
            const auto goes_on = [&](std::uint32_t goal) { return goal >= end_; };
            if (!goals_.of_pixel.empty() && std::ranges::none_of(goals_.of_pixel, goes_on)) return {};
            reached_ = end_;
        }
    }

    enum class Training { ended, cancelled, out_of_time };

    static std::uint64_t last_pixels(const RoundPlan& plan) {
        return plan.work.more.empty() ? plan.work.pixel_count : plan.work.more.back().pixel_count;
    }

    /// Closes the last round, and learns what the next one needs.
    Training train_for(const RoundPlan& plan) {
        earlier_paths_ += round_ ? std::exchange(round_, {})->scheduler.progress().done : 0;
        const std::uint32_t first_sample = plan.work.first_sample, offset = job_->film.open_run().first;
        later_paths_ = last_pixels(plan) * (wanted_ - first_sample);
        paused_ = false;
        if (job_->learner.needs_pass(offset + end_)) {
            for (RemoteWorker& remote : remotes_) remote.train(offset + end_);
        }
        const bool has_picture = first_sample > 0 && plan.lag == 0;
        const auto wait = [&](Scheduler& scheduler) { return wait_for(scheduler, has_picture); };
        const FrameStatus status = train(job_, team_, speeds_, offset + end_, wait);
        if (status == FrameStatus::cancelled) return Training::cancelled;
        // Where the whole team has failed, remotes may still take the round.
        return status == FrameStatus::running ? Training::out_of_time : Training::ended;
    }

    FrameStatus run_round(RoundPlan& plan) {
        const std::uint32_t first_sample = plan.work.first_sample, offset = job_->film.open_run().first;
        later_paths_ = last_pixels(plan) * (wanted_ - end_);
        plan.work.time_limit = seconds_left();
        plan.shift(offset);
        round_ = std::make_shared<Round>(plan, job_->learner.learned(), team_.size() + remotes_.size(), speeds_);
        start_round(job_, team_, round_);
        for (RemoteWorker& remote : remotes_) remote.join_round(job_, round_);

        const FrameStatus status = wait_for(round_->scheduler);
        speeds_ = round_->scheduler.speeds();
        if (!paused_) reached_ = first_sample + round_->scheduler.samples_per_pixel();
        return status;
    }

    Progress progress() const {
        const FrameProgress paths = round_ ? round_->scheduler.progress() : FrameProgress{};
        // A paused round ends early, and the frame does not.
        const std::uint64_t total = paused_ ? total_at_pause_ : earlier_paths_ + paths.total + later_paths_;
        const std::uint64_t done = earlier_paths_ + paths.done;
        return {done, std::max(done, total), sampling_seconds()};
    }

    /// With `until_time_limit`, the work may still be running afterwards.
    template <typename Work>
    FrameStatus wait_for(Work& work, bool until_time_limit = false) {
        for (;;) {
            const FrameStatus status = work.wait(watcher_.interval);
            const Progress now = progress();
            if (watcher_.progress && !watcher_.progress(now)) return FrameStatus::cancelled;
            if (status != FrameStatus::running || (until_time_limit && is_out_of_time())) return status;
            const bool is_to_keep = keeper_ != nullptr && keeper_->is_due(now.done > kept_paths_);
            if (!round_ || round_->scheduler.status() == FrameStatus::done) {
                // Only the planes are left.
                if (is_to_keep) keep(false);
            } else if (!paused_ && (is_to_keep || planes_failed() ||
                                    (now.done > earlier_paths_ && watcher_.wants_film && watcher_.wants_film()))) {
                paused_ = true;
                total_at_pause_ = now.total;
                round_->scheduler.pause();
            }
        }
    }

    const std::shared_ptr<FrameJob> job_;
    const RenderSettings& settings_;
    /// Like all counts of samples here, from the start of the film's open run.
    std::uint32_t wanted_;
    const Team& team_;
    std::vector<double>& speeds_;
    const FrameWatcher& watcher_;
    FilmKeeper* const keeper_;
    std::list<RemoteWorker> remotes_;

    SampleGoals goals_;
    /// The samples that every pixel has, unless its goal is lower; and the same for when the round is complete.
    std::uint32_t reached_ = 0, end_ = 0;
    std::shared_ptr<Round> round_;
    bool paused_ = false;
    /// Before this round, and after it if no pixel converges.
    std::uint64_t earlier_paths_ = 0, later_paths_ = 0;
    std::uint64_t kept_paths_ = 0, total_at_pause_ = 0;
};

} // namespace

FrameStatus run_frame(const std::shared_ptr<FrameJob>& job, const Team& team, std::vector<double>& speeds,
                      const FrameWatcher& watcher, const FrameLinks& links) {
    return FrameRun{job, team, speeds, watcher, links}.run();
}

} // namespace angara::engine
