#include "render/plane_duty.h"

#include <algorithm>

namespace angara::engine {

PlaneDuty::PlaneDuty(std::vector<std::uint64_t> strengths, bool has_planes)
    : strengths_(std::move(strengths)), status_(has_planes ? FrameStatus::running : FrameStatus::done) {}

bool PlaneDuty::is_strongest(std::size_t worker) const {
    return status_ == FrameStatus::running && strengths_.at(worker) == std::ranges::max(strengths_);
}

bool PlaneDuty::try_claim(std::size_t worker) {
    if (holder_ || !is_strongest(worker)) return false;
    holder_ = worker;
    return true;
}

bool PlaneDuty::suits(std::size_t worker) const {
    const std::lock_guard lock{mutex_};
    return is_strongest(worker);
}

bool PlaneDuty::claim(std::size_t worker) {
    const std::lock_guard lock{mutex_};
    return try_claim(worker);
}

bool PlaneDuty::wait_and_claim(std::size_t worker) {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [&] { return status_ != FrameStatus::running || try_claim(worker); });
    return status_ == FrameStatus::running;
}

void PlaneDuty::fail(std::size_t worker) {
    const std::lock_guard lock{mutex_};
    strengths_.at(worker) = 0;
    if (holder_ == worker) holder_.reset();
    if (status_ == FrameStatus::running && std::ranges::max(strengths_) == 0) status_ = FrameStatus::all_workers_failed;
    changed_.notify_all();
}

void PlaneDuty::end(FrameStatus outcome) {
    const std::lock_guard lock{mutex_};
    if (status_ == FrameStatus::running) status_ = outcome;
    changed_.notify_all();
}

FrameStatus PlaneDuty::wait(std::chrono::milliseconds timeout) {
    std::unique_lock lock{mutex_};
    changed_.wait_for(lock, timeout, [&] { return status_ != FrameStatus::running; });
    return status_;
}

FrameStatus PlaneDuty::status() const {
    const std::lock_guard lock{mutex_};
    return status_;
}

} // namespace angara::engine
