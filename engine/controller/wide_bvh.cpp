#include "controller/wide_bvh.h"

#include <algorithm>
#include <cmath>

namespace angara::engine {
namespace {

/// In cells. Traversal rounds a plane up to four times, each time by 2^-24 of BVH_GRID_START cells.
constexpr double grid_margin = 1.0 / 64;
/// The boxes span at most this many cells. The rest of the 255 are for the margins and the rounding of the origin.
constexpr double usable_cells = 254.9;
/// Devices take a denormal number for 0.
constexpr double least_cell = 1e-30;

/// Chooses the wide nodes by the dynamic programme of the paper's section 3.1.
class Widener {
public:
    Widener(const Bvh& bvh, int stack) : bvh_(bvh), stack_(stack), subtrees_(bvh.nodes.size()) {}

    std::vector<WideNode> run() && {
        measure(bvh_.root);
        nodes_.reserve(bvh_.nodes.size() / 2 + 1);
        nodes_.emplace_back();
        emit(bvh_.root, 0, 0);
        return std::move(nodes_);
    }

private:
    struct Subtree {
        /// The least summed area of its wide nodes, where it may take 1, 2 or 3 of its parent's slots.
        std::array<double, BVH_WIDTH - 1> costs{};
        int depth = 0;
    };

    /// How many of some slots go to a node's first child, and the cost then.
    struct Share {
        std::uint32_t first = 1;
        double cost = std::numeric_limits<double>::infinity();
    };

    const Subtree& subtree(const BvhChild& child) const {
        static constexpr Subtree leaf{{}, 0};
        return child.reference >= BVH_LEAF ? leaf : subtrees_[child.reference];
    }

    Share best_share(std::uint32_t node, std::uint32_t slots) const {
        const auto& [left, right] = bvh_.nodes[node];
        Share best;
        for (std::uint32_t first = 1; first < slots; ++first) {
            const double cost = subtree(left).costs[first - 1] + subtree(right).costs[slots - first - 1];
            if (cost < best.cost) best = {first, cost};
        }
        return best;
    }

    void measure(std::uint32_t node) {
        if (node >= BVH_LEAF) return;
        const auto& [left, right] = bvh_.nodes[node];
        measure(left.reference);
        measure(right.reference);
        Subtree& own = subtrees_[node];
        own.depth = 1 + std::max(subtree(left).depth, subtree(right).depth);
        own.costs[0] = half_area(united(left.box, right.box)) + best_share(node, BVH_WIDTH).cost;
        for (std::uint32_t slots = 2; slots < BVH_WIDTH; ++slots)
            own.costs[slots - 1] = std::min(own.costs[slots - 2], best_share(node, slots).cost);
    }

    /// Adds what lies below a binary node to `wide`, in at most this many slots.
    void gather(std::uint32_t node, std::uint32_t slots, WideNode& wide) const {
        const auto add = [&](const BvhChild& child, std::uint32_t share) {
            const Subtree& below = subtree(child);
            if (below.costs[share - 1] < below.costs[0]) {
                gather(child.reference, share, wide);
            } else {
                wide.add(child);
            }
        };
        const std::uint32_t first = best_share(node, slots).first;
        add(bvh_.nodes[node][0], first);
        add(bvh_.nodes[node][1], slots - first);
    }

    /// `pushed` is the most that can be on the stack on the way to the node.
    void emit(std::uint32_t node, std::size_t place, int pushed) {
        // Where the stack is short the tree stays binary, which takes one entry for each level.
        const bool has_room = pushed + (BVH_WIDTH - 1) + (subtrees_[node].depth - 1) <= stack_;
        WideNode wide;
        gather(node, has_room ? BVH_WIDTH : 2, wide);
        std::ranges::stable_sort(wide.children(), std::greater{}, [](const BvhChild& c) { return half_area(c.box); });

        // Siblings lie side by side.
        const WideNode binary = wide;
        for (BvhChild& child : wide.children()) {
            if (child.reference >= BVH_LEAF) continue;
            child.reference = static_cast<std::uint32_t>(nodes_.size());
            nodes_.emplace_back();
        }
        nodes_[place] = wide;
        for (std::uint32_t i = 0; i < wide.count; ++i) {
            if (wide.slots[i].reference < BVH_LEAF)
                emit(binary.slots[i].reference, wide.slots[i].reference, pushed + static_cast<int>(wide.count) - 1);
        }
    }

    const Bvh& bvh_;
    int stack_;
    std::vector<Subtree> subtrees_;
    std::vector<WideNode> nodes_;
};

float rounded_down(double value) {
    const auto nearest = static_cast<float>(value);
    return nearest > value ? std::nextafter(nearest, -std::numeric_limits<float>::infinity()) : nearest;
}

gpu::BvhAxis quantise_axis(const WideNode& node, const Bounds& bounds, int axis, float least_power) {
    const double low = bounds.low[axis], span = bounds.high[axis] - low + 0x1p-22 * std::abs(low);
    auto cell = static_cast<float>(std::max(span / usable_cells, least_cell));
    if (least_power > 0) cell = std::max(std::ldexp(2.0f, std::ilogb(cell)), least_power);
    gpu::BvhAxis grid{rounded_down(low - (BVH_GRID_START + grid_margin) * cell), cell, 0, 0};
    const auto place = [&](float plane) { return (double{plane} - grid.origin) / cell - BVH_GRID_START; };
    const auto byte = [](double line) { return static_cast<std::uint32_t>(std::clamp(line, 0.0, 255.0)); };
    for (std::uint32_t i = 0; i < node.count; ++i) {
        const Bounds& box = node.slots[i].box;
        grid.lows |= byte(place(box.low[axis]) - grid_margin) << 8 * i;
        grid.highs |= byte(place(box.high[axis]) + grid_margin + 1) << 8 * i;
    }
    return grid;
}

} // namespace

Bounds WideNode::bounds() const {
    Bounds box;
    for (const BvhChild& child : children()) box.grow(child.box);
    return box;
}

std::vector<WideNode> widen(const Bvh& bvh, int stack) {
    return bvh.root >= BVH_LEAF ? std::vector<WideNode>{} : Widener{bvh, stack}.run();
}

gpu::BvhNode quantise(const WideNode& node, float least_power) {
    const Bounds bounds = node.bounds();
    gpu::BvhNode packed{};
    for (int axis = 0; axis < 3; ++axis) packed.axes[axis] = quantise_axis(node, bounds, axis, least_power);
    for (std::uint32_t i = 0; i < BVH_WIDTH; ++i)
        packed.children[i] = i < node.count ? node.slots[i].reference : BVH_NOTHING;
    return packed;
}

Bounds child_box(const gpu::BvhNode& node, std::uint32_t child) {
    Bounds box;
    for (int axis = 0; axis < 3; ++axis) {
        const gpu::BvhAxis& grid = node.axes[axis];
        const auto plane = [&](std::uint32_t lines) {
            return static_cast<float>(grid.origin + double{grid.cell} * (BVH_GRID_START + (lines >> 8 * child & 0xff)));
        };
        box.low[axis] = plane(grid.lows);
        box.high[axis] = plane(grid.highs);
    }
    return box;
}

} // namespace angara::engine
