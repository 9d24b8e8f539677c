#include "unit/render/simulation.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <random>
#include <tuple>
#include <utility>

namespace angara::test {
namespace {

using namespace engine;

/// The part of a full step's time that an empty one costs.
constexpr double step_overhead = 0.05;
constexpr double idle_interval = 0.005;
/// Far beyond any simulated frame: a scheduler that deadlocks is reported as still running.
constexpr double give_up_at = 1000;

class Pipeline {
public:
    Pipeline(std::size_t index, const SimulatedDevice& device)
        : index_(index), device_(device), next_time_(device.joins_at), random_(index) {}

    double next_time() const { return next_time_; }

    void act(Scheduler& scheduler, SimulatedFrame& result) {
        if (next_time_ >= device_.fails_at) {
            scheduler.fail(index_);
            next_time_ = give_up_at;
            return;
        }
        if (std::exchange(committing_, false)) commit(scheduler, result);
        scheduler.report(index_, finished_);
        // Like a real worker, it asks for half a pool more than it has room for.
        const std::uint64_t capacity = device_.pool + device_.pool / 2;
        while (taken_ - finished_ < capacity) {
            const std::optional<WorkUnit> unit = scheduler.take(index_, capacity - (taken_ - finished_));
            if (!unit) break;
            taken_ += unit->paths();
        }
        if (taken_ > finished_) {
            const double seconds = step();
            result.busy_seconds[index_] += seconds;
            next_time_ += seconds;
        } else {
            committing_ = taken_ > result.paths[index_];
            next_time_ += committing_ ? device_.commit_seconds : idle_interval;
        }
    }

private:
    double step() {
        const std::uint64_t in_pool = std::accumulate(by_age_.begin(), by_age_.end(), std::uint64_t{0});
        by_age_.front() =
            std::min({taken_ - finished_ - in_pool, device_.pool - in_pool, device_.pool / simulated_bounces + 1});
        const double fill = static_cast<double>(in_pool + by_age_.front()) / static_cast<double>(device_.pool);
        finished_ += std::exchange(by_age_.back(), 0);
        std::rotate(by_age_.rbegin(), by_age_.rbegin() + 1, by_age_.rend());

        const double full_step = static_cast<double>(device_.pool) / (simulated_bounces * device_.speed);
        const double jitter = std::uniform_real_distribution{0.8, 1.2}(random_);
        return full_step * (step_overhead + (1 - step_overhead) * fill) * jitter;
    }

    void commit(Scheduler& scheduler, SimulatedFrame& result) const {
        for (const WorkUnit& unit : scheduler.commit(index_)) {
            result.committed.push_back(unit);
            result.paths[index_] += unit.paths();
        }
    }

    std::size_t index_;
    SimulatedDevice device_;
    double next_time_;
    std::mt19937 random_;
    std::uint64_t taken_ = 0, finished_ = 0;
    std::array<std::uint64_t, simulated_bounces> by_age_{};
    bool committing_ = false;
};

} // namespace

SimulatedFrame simulate(const FrameWork& frame, const std::vector<SimulatedDevice>& devices,
                        const std::vector<double>& known_speeds) {
    SimulatedFrame result;
    result.paths.resize(devices.size());
    result.busy_seconds.resize(devices.size());
    Scheduler scheduler{frame, devices.size(), known_speeds, [&] { return result.seconds; }};

    std::vector<Pipeline> pipelines;
    pipelines.reserve(devices.size());
    for (const SimulatedDevice& device : devices) pipelines.emplace_back(pipelines.size(), device);
    while (scheduler.status() == FrameStatus::running) {
        Pipeline& next = *std::ranges::min_element(pipelines, {}, &Pipeline::next_time);
        result.seconds = next.next_time();
        if (result.seconds >= give_up_at) break;
        next.act(scheduler, result);
    }
    result.status = scheduler.status();
    result.samples_per_pixel = scheduler.samples_per_pixel();
    result.speeds = scheduler.speeds();
    return result;
}

bool covers_exactly(std::vector<WorkUnit> units, std::uint32_t pixel_count, std::uint32_t first_sample,
                    std::uint32_t sample_count) {
    std::ranges::sort(units, {}, [](const WorkUnit& unit) { return std::tuple{unit.first_sample, unit.first_pixel}; });
    std::uint32_t pixel = 0, sample = first_sample, pass_samples = 0;
    for (const WorkUnit& unit : units) {
        if (pixel == 0) pass_samples = unit.sample_count;
        if (unit.first_pixel != pixel || unit.first_sample != sample || unit.sample_count != pass_samples) return false;
        pixel += unit.pixel_count;
        if (pixel < pixel_count) continue;
        pixel -= pixel_count;
        sample += pass_samples;
    }
    return pixel == 0 && sample == first_sample + sample_count;
}

} // namespace angara::test
