#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "render/scheduler.h"

namespace angara::test {

constexpr std::size_t simulated_bounces = 6;

/// A worker's pipeline. Each step advances all paths in its pool by one bounce, and costs a fixed overhead too.
struct SimulatedDevice {
    /// Paths a second with a full pool.
    double speed = 0;
    std::uint64_t pool = 0;
    double commit_seconds = 0.02;
    double joins_at = 0, fails_at = std::numeric_limits<double>::infinity();
};

struct SimulatedFrame {
    engine::FrameStatus status = engine::FrameStatus::running;
    double seconds = 0;
    std::uint32_t samples_per_pixel = 0;
    std::vector<engine::WorkUnit> committed;
    /// For each device: its committed paths, the time that it spent on steps, and the speed that the scheduler saw.
    std::vector<std::uint64_t> paths;
    std::vector<double> busy_seconds, speeds;
};

/// Runs the real scheduler on a simulated clock. Devices that act at the same time do so in their order.
SimulatedFrame simulate(const engine::FrameWork& frame, const std::vector<SimulatedDevice>& devices,
                        const std::vector<double>& known_speeds = {});

/// Whether the units hold each of these samples of each pixel once, and nothing else.
bool covers_exactly(std::vector<engine::WorkUnit> units, std::uint32_t pixel_count, std::uint32_t first_sample,
                    std::uint32_t sample_count);

} // namespace angara::test
