#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include <catch2/catch.hpp>

#include "unit/render/simulation.h"

namespace angara::test {
namespace {

using namespace engine;

constexpr std::uint32_t full_hd = 1920 * 1080;
const SimulatedDevice gpu{.speed = 200e6, .pool = 2'000'000};
const SimulatedDevice cpu{.speed = 2e6, .pool = 16'384};

/// GPUs from 25 to 200 million paths a second, and every fourth device a CPU of 0.3 to 5 million.
std::vector<SimulatedDevice> mixed_devices(std::size_t count, std::mt19937& random) {
    std::vector<SimulatedDevice> devices;
    for (std::size_t index = 0; index < count; ++index) {
        SimulatedDevice device = index % 4 == 0 ? cpu : gpu;
        device.speed = index % 4 == 0 ? std::uniform_real_distribution{0.3e6, 5e6}(random)
                                      : std::uniform_real_distribution{25e6, 200e6}(random);
        devices.push_back(device);
    }
    return devices;
}

TEST_CASE("a lone worker gets passes of 32 samples, in units of the size it wants") {
    Scheduler scheduler{{.pixel_count = 100, .first_sample = 7, .sample_count = 40}, 1};
    const auto take = [&](std::uint64_t wanted) {
        const WorkUnit unit = scheduler.take(0, wanted).value_or(WorkUnit{});
        return std::vector{unit.first_pixel, unit.pixel_count, unit.first_sample, unit.sample_count};
    };
    CHECK(take(1) == std::vector<std::uint32_t>{0, 1, 7, 32});
    CHECK(take(330) == std::vector<std::uint32_t>{1, 10, 7, 32});
    CHECK(take(1'000'000) == std::vector<std::uint32_t>{11, 89, 7, 32});
    CHECK(take(1'000'000) == std::vector<std::uint32_t>{0, 100, 39, 8});
    CHECK_FALSE(scheduler.take(0, 1'000'000));

    scheduler.report(0, 1500);
    CHECK(scheduler.progress().done == 1500);
    CHECK(scheduler.progress().total == 4000);
    scheduler.report(0, 4000);
    CHECK(scheduler.status() == FrameStatus::running);
    CHECK(scheduler.commit(0).size() == 4);
    CHECK(scheduler.status() == FrameStatus::done);
    CHECK(scheduler.samples_per_pixel() == 40);
    CHECK_FALSE(scheduler.wait_for_work(0));
}

TEST_CASE("further runs of pixels follow the first, each with its own samples") {
    Scheduler scheduler{{.pixel_count = 10, .first_sample = 32, .sample_count = 16, .more = {{10, 4, 48, 40}}}, 1};
    CHECK(scheduler.progress().total == 10 * 16 + 4 * 40);
    std::vector<std::vector<std::uint32_t>> units;
    while (const std::optional<WorkUnit> unit = scheduler.take(0, 1000))
        units.push_back({unit->first_pixel, unit->pixel_count, unit->first_sample, unit->sample_count});
    CHECK(units == decltype(units){{0, 10, 32, 16}, {10, 4, 48, 32}, {10, 4, 80, 8}});
}

TEST_CASE("a pause hands out nothing new, but a failed worker's units are still done") {
    Scheduler scheduler{{.pixel_count = 10, .sample_count = 1}, 2};
    const std::optional<WorkUnit> lost = scheduler.take(0, 1);
    REQUIRE(lost);
    scheduler.pause();
    CHECK_FALSE(scheduler.take(1, 100));
    scheduler.fail(0);
    CHECK(scheduler.status() == FrameStatus::running);
    while (scheduler.take(1, 100)) continue;
    CHECK(covers_exactly(scheduler.commit(1), lost->pixel_count, 0, 1));
    CHECK(scheduler.status() == FrameStatus::done);
}

TEST_CASE("a unit has at most 2^28 paths") {
    Scheduler scheduler{{.pixel_count = 0xffffffff, .sample_count = 64}, 1};
    CHECK(scheduler.take(0, ~std::uint64_t{0}).value_or(WorkUnit{}).paths() == 1U << 28);
}

TEST_CASE("an empty frame is done at once") {
    CHECK(Scheduler({.pixel_count = 0, .sample_count = 4}, 2).status() == FrameStatus::done);
    CHECK(Scheduler({.pixel_count = 4, .sample_count = 0}, 2).status() == FrameStatus::done);
}

TEST_CASE("a failure returns only what was not committed") {
    Scheduler scheduler{{.pixel_count = 10, .sample_count = 1}, 2};
    REQUIRE(scheduler.take(0, 1));
    std::vector<WorkUnit> units = scheduler.commit(0);
    REQUIRE(scheduler.take(0, 5));
    scheduler.report(0, 4);
    scheduler.fail(0);
    CHECK(scheduler.progress().done == 1);
    CHECK_FALSE(scheduler.take(0, 5));

    while (const std::optional<WorkUnit> unit = scheduler.take(1, 100)) units.push_back(*unit);
    CHECK(covers_exactly(units, 10, 0, 1));
}

TEST_CASE("the frame fails with its last worker") {
    Scheduler scheduler{{.pixel_count = 10, .sample_count = 1}, 2};
    scheduler.fail(1);
    CHECK(scheduler.status() == FrameStatus::running);
    scheduler.fail(0);
    CHECK(scheduler.status() == FrameStatus::all_workers_failed);
}

TEST_CASE("each sample of each pixel is committed once, whoever fails or joins late") {
    std::mt19937 random{1};
    for (int trial = 0; trial < 200; ++trial) {
        const auto between = [&](double low, double high) { return std::uniform_real_distribution{low, high}(random); };
        std::vector<SimulatedDevice> devices = mixed_devices(2 + trial % 6, random);
        for (SimulatedDevice& device : devices) {
            if (between(0, 1) < 0.3) device.joins_at = between(0, 0.1);
            if (&device != &devices[trial % 2] && between(0, 1) < 0.7) device.fails_at = between(0, 0.1);
        }
        FrameWork frame{static_cast<std::uint32_t>(std::exp(between(0, 12))), 5,
                        static_cast<std::uint32_t>(between(1, 100))};
        if (trial % 3 == 0) frame.time_limit = between(0, 0.2);
        const SimulatedFrame result = simulate(frame, devices);

        CAPTURE(trial);
        REQUIRE(result.status == FrameStatus::done);
        REQUIRE(result.samples_per_pixel >= (frame.time_limit ? 1 : frame.sample_count));
        REQUIRE(result.samples_per_pixel <= frame.sample_count);
        REQUIRE(covers_exactly(result.committed, frame.pixel_count, 5, result.samples_per_pixel));
    }
}

TEST_CASE("8 and 64 devices of mixed speed are each at least 95% busy") {
    const std::size_t count = GENERATE(8, 64);
    std::mt19937 random{GENERATE(1U, 2U)};
    const std::vector<SimulatedDevice> devices = mixed_devices(count, random);
    double speed = 0;
    for (const SimulatedDevice& device : devices) speed += device.speed;

    constexpr double ideal_seconds = 5;
    const auto samples = static_cast<std::uint32_t>(ideal_seconds * speed / full_hd);
    const SimulatedFrame result = simulate({.pixel_count = full_hd, .sample_count = samples}, devices);

    CAPTURE(count);
    CHECK(covers_exactly(result.committed, full_hd, 0, samples));
    CHECK(std::ranges::min(result.busy_seconds) / result.seconds >= 0.95);
    // Busy with full pools, that is: the frame takes what the devices' speeds add up to.
    CHECK(static_cast<double>(samples) * full_hd / speed / result.seconds >= 0.95);
}

TEST_CASE("a device that is 100 times slower never makes a frame later than the fast one alone") {
    const std::uint32_t pixels = GENERATE(1U, 64U * 64, 256U * 256, 512U * 512, full_hd);
    const std::uint32_t samples = GENERATE(1, 16, 100);
    // With a GPU's pool, the slow device wants a second's work at a time.
    const SimulatedDevice slow{.speed = gpu.speed / 100, .pool = GENERATE(cpu.pool, gpu.pool)};
    const FrameWork frame{.pixel_count = pixels, .sample_count = samples};
    const SimulatedFrame alone = simulate(frame, {gpu});
    // Steps take random times, and the fast device's first few are underfilled while it is measured.
    const double one_step = static_cast<double>(gpu.pool) / gpu.speed / simulated_bounces;
    CAPTURE(pixels, samples, slow.pool);

    CHECK(simulate(frame, {gpu, slow}, {gpu.speed, slow.speed}).seconds <= alone.seconds + one_step);
    CHECK(simulate(frame, {slow, gpu}, {slow.speed, gpu.speed}).seconds <= alone.seconds + one_step);

    // Nothing tells an unmeasured slow device from a fast one, so the shortest frames wait for its first few paths.
    const double first_paths = simulate({static_cast<std::uint32_t>(slow.pool / 64), 0, 1}, {slow}).seconds;
    const double bound = std::max(alone.seconds, first_paths) + one_step;
    CHECK(simulate(frame, {gpu, slow}).seconds <= bound);
    CHECK(simulate(frame, {slow, gpu}).seconds <= bound);
}

TEST_CASE("a slow device adds its share to a long frame") {
    const SimulatedFrame result = simulate({.pixel_count = full_hd, .sample_count = 256}, {cpu, gpu});
    CHECK(static_cast<double>(result.paths[0]) / static_cast<double>(result.paths[1]) ==
          Approx(cpu.speed / gpu.speed).epsilon(0.1));
}

TEST_CASE("a worker that never joins does not hold up the frame") {
    SimulatedDevice absent = gpu;
    absent.joins_at = 1e9;
    const FrameWork frame{.pixel_count = 256 * 256, .sample_count = 64};
    const double alone = simulate(frame, {cpu}).seconds;
    CHECK(simulate(frame, {cpu, absent}).seconds <= 1.01 * alone);
    CHECK(simulate(frame, {cpu, absent}, {cpu.speed, gpu.speed}).seconds <= 1.05 * alone);
}

TEST_CASE("a GPU that missed the first of a run of short frames takes the next one over") {
    const FrameWork frame{.pixel_count = 256 * 256, .sample_count = 2};
    const SimulatedFrame second = simulate(frame, {cpu, gpu}, {cpu.speed, 0});
    CHECK(second.paths[1] > second.paths[0]);
    CHECK(simulate(frame, {cpu, gpu}, second.speeds).paths[0] == 0);
}

TEST_CASE("a time limit is used and kept") {
    const double limit = GENERATE(1.0, 5.0);
    const std::vector<SimulatedDevice> devices =
        GENERATE(std::vector{gpu}, std::vector{cpu, gpu, gpu}, std::vector{cpu});
    const std::uint32_t pixels = devices.back().speed == cpu.speed ? 200 * 200 : full_hd;
    const SimulatedFrame result = simulate({pixels, 0, 1 << 20, limit}, devices);

    CAPTURE(limit, devices.size(), pixels);
    CHECK(covers_exactly(result.committed, pixels, 0, result.samples_per_pixel));
    CHECK(result.seconds >= 0.95 * limit);
    CHECK(result.seconds <= 1.02 * limit + gpu.commit_seconds);
}

TEST_CASE("a time limit that is too short still gives every pixel one sample") {
    const SimulatedFrame result = simulate({full_hd, 0, 64, 0.001}, {cpu, cpu});
    CHECK(result.samples_per_pixel == 1);
    CHECK(covers_exactly(result.committed, full_hd, 0, 1));
}

TEST_CASE("the sample count ends a frame before a generous time limit") {
    const SimulatedFrame result = simulate({full_hd, 0, 50, 100.0}, {gpu});
    CHECK(result.samples_per_pixel == 50);
    CHECK(result.seconds < 1.05 * 50 * full_hd / gpu.speed + gpu.commit_seconds);
}

} // namespace
} // namespace angara::test
