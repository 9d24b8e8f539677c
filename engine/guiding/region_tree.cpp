#include "guiding/region_tree.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include <tbb/parallel_invoke.h>

#include "controller/arena.h"

namespace angara::engine {
namespace {

constexpr std::size_t fewest_points_in_region = 8, points_in_task = 2048;
constexpr int greatest_depth = 48;
/// Along one axis; that is about 10 degrees.
constexpr double most_normal_variance = 0.03;

struct Spread {
    std::array<double, 6> mean{}, variance{};

    explicit Spread(std::span<const RegionPoint> points) {
        if (points.empty()) return;
        // From the first point, so that a small region far from the origin keeps its digits.
        for (const RegionPoint& point : points) {
            for (std::size_t axis = 0; axis < 6; ++axis) {
                const double offset = point[axis] - points[0][axis];
                mean[axis] += offset;
                variance[axis] += offset * offset;
            }
        }
        const auto count = static_cast<double>(points.size());
        for (std::size_t axis = 0; axis < 6; ++axis) {
            mean[axis] /= count;
            variance[axis] = std::max(variance[axis] / count - mean[axis] * mean[axis], 0.0);
            mean[axis] += points[0][axis];
        }
    }

    /// Normals that differ come first.
    std::uint32_t widest_axis() const {
        const auto* normal = std::max_element(variance.begin() + 3, variance.end());
        const auto* position = std::max_element(variance.begin(), variance.begin() + 3);
        return static_cast<std::uint32_t>((*normal > most_normal_variance ? normal : position) - variance.begin());
    }
};

struct Branch {
    Spread spread;
    std::uint32_t axis = REGION_LEAF;
    std::array<std::unique_ptr<Branch>, 2> children;

    /// A side with too few points for a region of its own still gets one, since its normals may be others.
    Branch(std::span<RegionPoint> points, std::size_t regions, int depth) : spread(points) {
        if (regions < 2 || depth == greatest_depth) return;
        const std::uint32_t widest = spread.widest_axis();
        const auto split = static_cast<float>(spread.mean[widest]);
        const auto is_below = [&](const RegionPoint& point) { return point[widest] <= split; };
        const std::size_t below = std::partition(points.begin(), points.end(), is_below) - points.begin();
        if (below == 0 || below == points.size()) return;

        axis = widest;
        const std::size_t share =
            std::clamp<std::size_t>((regions * below + points.size() / 2) / points.size(), 1, regions - 1);
        const auto first = [&] { children[0] = std::make_unique<Branch>(points.first(below), share, depth + 1); };
        const auto second = [&] {
            children[1] = std::make_unique<Branch>(points.subspan(below), regions - share, depth + 1);
        };
        if (points.size() > points_in_task) {
            tbb::parallel_invoke(first, second);
        } else {
            first();
            second();
        }
    }
};

gpu::float4 axis_of(const Spread& spread) {
    const dvec3 normal{spread.mean[3], spread.mean[4], spread.mean[5]};
    return pack(glm::length(normal) > 1e-6 ? vec3{glm::normalize(normal)} : vec3{0, 1, 0});
}

void store(const Branch& branch, std::size_t node, RegionTree& tree) {
    const auto link = [&](std::size_t index) {
        return static_cast<std::uint32_t>(index) << REGION_AXIS_BITS | branch.axis;
    };
    if (branch.axis == REGION_LEAF) {
        tree.nodes[node] = {0, link(tree.axes.size())};
        tree.axes.push_back(axis_of(branch.spread));
        return;
    }
    const std::size_t first = tree.nodes.size();
    tree.nodes[node] = {static_cast<float>(branch.spread.mean[branch.axis]), link(first)};
    tree.nodes.resize(first + 2);
    store(*branch.children[0], first, tree);
    store(*branch.children[1], first + 1, tree);
}

} // namespace

RegionTree build_region_tree(std::span<const RegionPoint> all_points, std::size_t most_regions) {
    std::vector<RegionPoint> points(std::min(all_points.size(), most_regions * points_in_region));
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = all_points[i * all_points.size() / points.size()];

    RegionTree tree{{gpu::RegionNode{}}, {}};
    const std::size_t regions = std::min(most_regions, points.size() / fewest_points_in_region);
    tree.axes.reserve(regions);
    store(Branch{points, regions, 0}, 0, tree);
    return tree;
}

} // namespace angara::engine
