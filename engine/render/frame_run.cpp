#include "render/frame_run.h"

#include <numeric>

#include "film/adaptive.h"

namespace angara::engine {
namespace {

constexpr std::chrono::milliseconds progress_interval{50};

class FrameRun {
public:
    FrameRun(std::shared_ptr<FrameJob> job, std::list<Worker>& workers, std::vector<double>& speeds,
             const ProgressCallback& progress)
        : job_(std::move(job)), settings_(job_->settings), workers_(workers), speeds_(speeds), progress_(progress) {}

    /// Also when the callback throws, the workers must stop.
    ~FrameRun() {
        if (round_) round_->scheduler.cancel();
        job_->planes.cancel();
    }

    FrameRun(const FrameRun&) = delete;
    FrameRun& operator=(const FrameRun&) = delete;

    FrameStatus run() {
        const auto wanted = static_cast<std::uint32_t>(settings_.samples);
        const std::optional<float> threshold = settings_.noise_threshold;
        for (;;) {
            const std::uint32_t goal = threshold ? std::min(next_decision(samples_, *threshold), wanted) : wanted;
            if (const FrameStatus status = sample_up_to(goal); status != FrameStatus::done) return status;
            if (!threshold || samples_ == wanted || samples_ < goal) break;
            drop_converged(*threshold);
            if (pixels_->empty() || seconds_left().value_or(1) <= 0) break;
        }
        for (Worker& worker : workers_) worker.stand_by(job_);
        return wait_for(job_->planes);
    }

private:
    std::uint32_t pixel_count() const {
        return pixels_ ? static_cast<std::uint32_t>(pixels_->size()) : job_->film.pixel_count();
    }

    double sampling_seconds() const {
        const std::lock_guard lock{job_->mutex};
        return job_->sampling_began ? job_->watch.seconds() - *job_->sampling_began : 0;
    }

    std::optional<double> seconds_left() const {
        if (!settings_.time_limit) return {};
        return *settings_.time_limit - sampling_seconds();
    }

    FrameStatus sample_up_to(std::uint32_t goal) {
        const FrameWork work{pixel_count(), samples_, goal - samples_, seconds_left()};
        earlier_paths_ += round_ ? round_->scheduler.progress().done : 0;
        later_paths_ = std::uint64_t{work.pixel_count} * (settings_.samples - goal);
        round_ = std::make_shared<Round>(pixels_, work, workers_.size(), speeds_);
        for (Worker& worker : workers_) worker.join_round(job_, round_);

        const FrameStatus status = wait_for(round_->scheduler);
        speeds_ = round_->scheduler.speeds();
        samples_ += round_->scheduler.samples_per_pixel();
        const std::lock_guard lock{job_->mutex};
        job_->result.samples_per_pixel = static_cast<int>(samples_);
        return status;
    }

    void drop_converged(float threshold) {
        std::vector<std::uint32_t> all(pixels_ ? 0 : pixel_count());
        std::iota(all.begin(), all.end(), 0);
        const std::lock_guard lock{job_->mutex};
        pixels_ = std::make_shared<const std::vector<std::uint32_t>>(
            noisy_pixels(job_->film, job_->aovs, pixels_ ? *pixels_ : all, samples_, threshold));
    }

    template <typename Work>
    FrameStatus wait_for(Work& work) {
        for (;;) {
            const FrameStatus status = work.wait(progress_interval);
            const FrameProgress paths = round_->scheduler.progress();
            const bool go_on =
                !progress_ || progress_({earlier_paths_ + paths.done, earlier_paths_ + paths.total + later_paths_,
                                         sampling_seconds()});
            if (!go_on) return FrameStatus::cancelled;
            if (status != FrameStatus::running) return status;
        }
    }

    const std::shared_ptr<FrameJob> job_;
    const RenderSettings& settings_;
    std::list<Worker>& workers_;
    std::vector<double>& speeds_;
    const ProgressCallback& progress_;

    std::shared_ptr<Round> round_;
    /// Those that are still sampled, or null for all; and how many samples each of them has.
    std::shared_ptr<const std::vector<std::uint32_t>> pixels_;
    std::uint32_t samples_ = 0;
    /// Before this round, and after it if no pixel converges.
    std::uint64_t earlier_paths_ = 0, later_paths_ = 0;
};

} // namespace

FrameStatus run_frame(const std::shared_ptr<FrameJob>& job, std::list<Worker>& workers, std::vector<double>& speeds,
                      const ProgressCallback& progress) {
    return FrameRun{job, workers, speeds, progress}.run();
}

} // namespace angara::engine
