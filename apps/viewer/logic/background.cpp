#include "viewer/logic/background.h"

#include <algorithm>

namespace angara::viewer {

void Background::add(Job job) {
    jobs_.push_back(std::move(job));
    if (jobs_.size() == 1) start();
}

bool Background::complete() {
    if (jobs_.empty() || result_.wait_for(std::chrono::seconds{0}) != std::future_status::ready) return false;
    std::future<Job::Ending> result = std::move(result_);
    jobs_.pop_front();
    if (!jobs_.empty()) start();
    result.get()();
    return true;
}

bool Background::is_saving() const { return std::ranges::any_of(jobs_, &Job::saves); }

void Background::start() {
    std::packaged_task<Job::Ending()> task{std::move(jobs_.front().run)};
    result_ = task.get_future();
    thread_ = std::async(std::launch::async, [this, waiting = std::move(task)]() mutable {
        // As a temporary, so that the scene that a job holds is freed here.
        std::packaged_task{std::move(waiting)}();
        done_();
    });
}

} // namespace angara::viewer
