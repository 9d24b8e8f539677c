#include "controller/light/tree.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include <tbb/parallel_invoke.h>

namespace angara::engine {
namespace {

constexpr int bin_count = 12;
/// Smaller subtrees are not worth a task.
constexpr std::size_t large_subtree = 2048;

/// The leaves on one side of a split.
struct Bin {
    Bounds bounds;
    float intensity = 0;
    /// The sum of the normals, weighted by intensity. It is shorter the more they differ, and cheaper than a cone.
    vec3 normal{0};

    void add(const Bin& other) {
        bounds.grow(other.bounds);
        intensity += other.intensity;
        normal += other.normal;
    }

    /// Light is misjudged in proportion to a cluster's intensity, its size and the scatter of its normals. The diagonal
    /// stands for size, since lamps in a row have no surface area.
    double cost() const {
        const vec3 mean_normal = normal / intensity, size = bounds.size();
        const float scatter = std::sqrt(std::max(1 - glm::dot(mean_normal, mean_normal), 0.0f));
        return double{intensity} * glm::dot(size, size) * (1 + 3 * scatter);
    }
};

Bin bin_of(const Cluster& leaf) { return {leaf.bounds, leaf.intensity, leaf.axis * leaf.intensity}; }

struct Split {
    int axis = 0;
    float low = 0, scale = 0;
    /// Bins below this go left.
    int bin = 0;
    double cost = std::numeric_limits<double>::infinity();

    int place(const TreeLeaf& leaf) const {
        const float centre = 0.5f * leaf.cluster.bounds.low[axis] + 0.5f * leaf.cluster.bounds.high[axis];
        return std::clamp(static_cast<int>((centre - low) * scale), 0, bin_count - 1);
    }
};

Split best_split_along(std::span<const TreeLeaf> leaves, const Bounds& centres, int axis) {
    Split split{axis, centres.low[axis], bin_count / centres.size()[axis]};
    if (!std::isfinite(split.scale) || split.scale == 0) return split;
    std::array<Bin, bin_count> bins;
    for (const TreeLeaf& leaf : leaves) bins[split.place(leaf)].add(bin_of(leaf.cluster));

    std::array<double, bin_count> right_costs{};
    Bin left, right;
    for (int bin = bin_count - 1; bin > 0; --bin) {
        if (bins[bin].intensity == 0) continue;
        right.add(bins[bin]);
        right_costs[bin] = right.cost();
    }
    for (int bin = 0; bin < bin_count; ++bin) {
        if (bins[bin].intensity == 0) continue;
        const double cost = left.intensity > 0 ? left.cost() + right_costs[bin] : split.cost;
        if (cost < split.cost) {
            split.cost = cost;
            split.bin = bin;
        }
        left.add(bins[bin]);
    }
    return split;
}

/// Reorders the leaves, and returns how many go left: at least one, and not all.
std::size_t split_leaves(std::span<TreeLeaf> leaves, int depth) {
    const std::size_t half = leaves.size() / 2;
    if (leaves.size() == 2) return half;
    Bounds centres;
    for (const TreeLeaf& leaf : leaves) centres.grow(leaf.cluster.bounds.centre());
    const vec3 size = centres.size();
    int longest = size.y > size.x ? 1 : 0;
    if (size.z > size[longest]) longest = 2;

    const bool has_depth_to_spare = depth + static_cast<int>(std::bit_width(leaves.size())) < LIGHT_TREE_MAX_DEPTH;
    const Split split = has_depth_to_spare ? best_split_along(leaves, centres, longest) : Split{};
    if (split.bin > 0) {
        const auto goes_left = [&](const TreeLeaf& leaf) { return split.place(leaf) < split.bin; };
        return static_cast<std::size_t>(std::partition(leaves.begin(), leaves.end(), goes_left) - leaves.begin());
    }
    std::ranges::nth_element(leaves, leaves.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](const TreeLeaf& leaf) { return leaf.cluster.bounds.centre()[longest]; });
    return half;
}

/// A subtree of n leaves takes n - 1 nodes in a row, so each knows its place and needs no counter.
struct Builder {
    std::span<TreeLeaf> leaves;
    std::span<gpu::LightNode> nodes;

    /// Returns a leaf, or something like one whose index is `node`.
    TreeLeaf build(std::uint32_t node, std::uint32_t begin, std::uint32_t end, int depth) const {
        if (end - begin == 1) return leaves[begin];
        const auto left_count = static_cast<std::uint32_t>(split_leaves(leaves.subspan(begin, end - begin), depth));
        const std::uint32_t middle = begin + left_count;
        TreeLeaf left, right;
        const auto build_left = [&] { left = build(node + 1, begin, middle, depth + 1); };
        const auto build_right = [&] { right = build(node + left_count, middle, end, depth + 1); };
        if (end - begin >= large_subtree) {
            tbb::parallel_invoke(build_left, build_right);
        } else {
            build_left();
            build_right();
        }
        nodes[node] = {pack(left.cluster),
                       pack(right.cluster),
                       left.index,
                       right.index,
                       left.cluster.flags | right.cluster.flags << 16,
                       middle};
        return {merge(left.cluster, right.cluster), node};
    }
};

} // namespace

void build_light_tree(std::span<TreeLeaf> leaves, std::span<gpu::LightNode> nodes) {
    if (leaves.size() == 1) {
        nodes[0] = {pack(leaves[0].cluster), {}, leaves[0].index, 0, leaves[0].cluster.flags, 1};
    } else if (!leaves.empty()) {
        Builder{leaves, nodes}.build(0, 0, static_cast<std::uint32_t>(leaves.size()), 0);
    }
}

} // namespace angara::engine
