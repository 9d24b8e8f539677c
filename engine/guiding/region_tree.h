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
    /// With their axes alone.
    std::vector<gpu::Region> regions;
};

/// Divides space into at least one and at most `most_regions` regions. Each has about as many of the points, and
/// their normals are alike.
RegionTree build_region_tree(std::span<const RegionPoint> points, std::size_t most_regions);

} // namespace angara::engine
