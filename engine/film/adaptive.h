// Adaptive sampling's decisions. They are made at fixed sample counts on complete sums, so they depend on no device.
#pragma once

#include <cstdint>
#include <vector>

#include "film/aovs.h"

namespace angara::engine {

/// How many samples each pixel is to have, as far as that is decided.
struct SampleGoals {
    /// The count at which the next decision falls, for the pixels that get so far.
    std::uint32_t until = 0;
    /// In the film's order, and none above `until`. Empty before the first decision, when it is `until` for all.
    std::vector<std::uint32_t> of_pixel;
};

SampleGoals first_goals(float noise_threshold);

/// Decides on a film whose pixels have all reached their goals. The number of samples that the user allows plays no
/// part, so a finished render can go on to more.
void raise_goals(SampleGoals& goals, const Film& film, const AovPlan& plan, float noise_threshold);

} // namespace angara::engine
