// Adaptive sampling's decisions. They are made at fixed sample counts on complete sums, so they depend on no device.
#pragma once

#include <cstdint>
#include <vector>

#include "film/aovs.h"

namespace angara::engine {

/// The first sample count above `samples` at which pixels may stop.
std::uint32_t next_decision(std::uint32_t samples, float noise_threshold);

/// Those of `active` whose relative noise is above the threshold. Pixels are in the film's order, and each of `active`
/// holds `samples`.
std::vector<std::uint32_t> noisy_pixels(const Film& film, const AovPlan& plan, const std::vector<std::uint32_t>& active,
                                        std::uint32_t samples, float noise_threshold);

} // namespace angara::engine
