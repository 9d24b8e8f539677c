// When a frame learns, and how much. It depends on the whole frame's size alone, so that no bits depend on the crop or
// on the number of samples.
#pragma once

#include <cstdint>
#include <vector>

#include "angara/settings.h"

namespace angara::engine {

struct GenerationPlan {
    /// The first of the picture's samples that uses it.
    std::uint32_t first_sample = 0;
    /// For each pixel of the training image.
    std::uint32_t training_samples = 0;
    /// About how many.
    std::uint32_t regions = 0;
};

struct Schedule {
    /// Of the training image: a small one of the whole frame.
    std::uint32_t width = 0, height = 0;
    /// None for the plain sampler, or with a clamp.
    std::vector<GenerationPlan> generations;

    explicit Schedule(const RenderSettings& settings);

    /// How many generations the samples before `end` use.
    std::size_t generations_before(std::uint32_t end) const;
    /// The most that learning takes on a device for those samples, besides the paths in flight.
    std::uint64_t device_bytes(std::uint32_t end) const;
};

} // namespace angara::engine
