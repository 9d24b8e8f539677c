#include "guiding/schedule.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "shared/frame.h"

namespace angara::engine {
namespace {

constexpr double training_pixels = 8192;
/// A shorter render would not win back the time of training.
constexpr std::uint64_t plain_samples = 32;

struct Stage {
    /// How many of the picture's paths come before it: at least 8 times as many as train it.
    std::uint64_t earlier_paths;
    std::uint32_t training_samples, regions;
};

constexpr std::array<Stage, GUIDING_GENERATIONS> stages{
    {{16'000'000, 128, 512}, {60'000'000, 896, 2048}, {2'000'000'000, 8192, 4096}}};

} // namespace

Schedule::Schedule(const RenderSettings& settings) {
    const double across = std::sqrt(training_pixels * settings.width / settings.height);
    width = static_cast<std::uint32_t>(std::clamp(across, 1.0, training_pixels));
    height = static_cast<std::uint32_t>(training_pixels) / width;
    // What a clamp removes depends on the samples' weights, so learning would change the picture's brightness.
    if (settings.sampler == Sampler::plain || settings.clamp || settings.clamp_indirect) return;

    const std::uint64_t pixels = static_cast<std::uint64_t>(settings.width) * settings.height;
    for (const Stage& stage : stages) {
        // At a power of two, so that each generation's samples are whole stratified blocks.
        const std::uint64_t first = std::bit_ceil(std::max(plain_samples, (stage.earlier_paths - 1) / pixels + 1));
        if (first < RenderSettings::max_samples)
            generations.push_back({static_cast<std::uint32_t>(first), stage.training_samples, stage.regions});
    }
}

std::size_t Schedule::generations_before(std::uint32_t end) const {
    return std::ranges::count_if(generations, [&](const GenerationPlan& plan) { return plan.first_sample < end; });
}

std::uint64_t Schedule::device_bytes(std::uint32_t end) const {
    const std::size_t count = generations_before(end);
    if (count == 0) return 0;
    const std::uint64_t pixels = std::uint64_t{width} * height;
    std::uint64_t bytes = pixels * SURVEYED_SAMPLES * sizeof(gpu::SurveyedPath) +
                          generations[count - 1].regions * sizeof(gpu::RegionSums) +
                          GROUP_SIZE * sizeof(gpu::PathRecord);
    for (std::size_t i = 0; i < count; ++i)
        bytes +=
            2 * pixels * sizeof(float) + generations[i].regions * (sizeof(gpu::Region) + 2 * sizeof(gpu::RegionNode));
    return bytes;
}

} // namespace angara::engine
