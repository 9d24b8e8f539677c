#pragma once

#include <span>

#include "shared/guiding.h"

namespace angara::engine {

/// Sets how each region samples and plays roulette, from the sums that `paths` training paths have left in it.
void fit_regions(std::span<gpu::Region> regions, std::span<const gpu::RegionSums> sums, double paths);

} // namespace angara::engine
