#pragma once

#include <array>
#include <span>
#include <vector>

#include "shared/guiding.h"

namespace angara::engine {

/// A vertex of a path: its position, and then its normal.
using RegionPoint = std::array<float, 6>;

struct RegionTree {
    /// The root comes first.
    std::vector<gpu::RegionNode> nodes;
    /// For each region, the pole of its directions.
    std::vector<gpu::float4> axes;
};

/// More would only take longer.
inline constexpr std::size_t points_in_region = 24;

/// Divides space into at least one and at most `most_regions` regions. Each has about as many of the points, and
/// their normals are alike.
RegionTree build_region_tree(std::span<const RegionPoint> points, std::size_t most_regions);

} // namespace angara::engine
