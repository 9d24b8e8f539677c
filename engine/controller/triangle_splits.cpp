#include "controller/triangle_splits.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include <tbb/parallel_for.h>

#include "controller/boxes.h"

namespace angara::engine {
namespace {

constexpr int grid_bits = 30;
/// More than this many gain a pair nothing.
constexpr std::uint32_t max_splits = 1023;

struct Plane {
    int axis = 0;
    float position = 0;
    /// 1 for the finest planes of the grid and grid_bits for its middle; 0 where there is no plane.
    int importance = 0;
};

/// The planes that halve the scene's cube again and again. A tree is likely to part its boxes near the coarse ones.
class Grid {
public:
    explicit Grid(const Bounds& scene)
        : low_(scene.low), cell_(std::ldexp(double{max_component(scene.size())}, -grid_bits)) {}

    Plane best_plane(const Bounds& box) const {
        Plane best;
        for (int axis = 0; axis < 3; ++axis) {
            // Drawn in a little, so that a plane that only touches the box is passed over.
            const double margin = 0.01 * (box.high[axis] - box.low[axis]);
            const std::uint32_t first = cell_of(box.low[axis] + margin, axis),
                                last = cell_of(box.high[axis] - margin, axis);
            const auto importance = static_cast<int>(std::bit_width(first ^ last));
            if (importance <= best.importance) continue;
            const auto position =
                static_cast<float>(low_[axis] + cell_ * (last >> (importance - 1) << (importance - 1)));
            if (box.low[axis] < position && position < box.high[axis]) best = {axis, position, importance};
        }
        return best;
    }

private:
    std::uint32_t cell_of(double x, int axis) const {
        return static_cast<std::uint32_t>(std::clamp((x - low_[axis]) / cell_, 0.0, (1 << grid_bits) - 1.0));
    }

    dvec3 low_;
    double cell_;
};

/// How many splits a pair deserves, but for a common factor.
float priority(const gpu::TrianglePair& pair, const Grid& grid) {
    const Bounds box = bounds_of(pair);
    const auto edge = [&](std::size_t k) { return dvec3{corner_of(pair, k) - corner_of(pair, 0)}; };
    const dvec3 shadows = glm::abs(glm::cross(edge(1), edge(2))) + glm::abs(glm::cross(edge(2), edge(3)));
    const double waste = 2 * half_area(box) - (shadows.x + shadows.y + shadows.z);
    return static_cast<float>(std::cbrt(std::ldexp(std::max(waste, 0.0), grid.best_plane(box).importance - grid_bits)));
}

std::uint32_t splits_for(float priority, double factor) {
    return static_cast<std::uint32_t>(std::min<double>(priority * factor, max_splits));
}

/// About the largest factor at which the splits stay within `budget`.
double spending_factor(const std::vector<float>& priorities, double budget) {
    double total = 0;
    for (const float priority : priorities) total += priority;
    if (!(total > 0)) return 0;
    // Rounding down loses less than one split of each pair.
    double low = budget / total, high = (budget + static_cast<double>(priorities.size())) / total;
    for (int halving = 0; halving < 6; ++halving) {
        const double factor = (low + high) / 2;
        std::uint64_t spent = 0;
        for (const float priority : priorities) spent += splits_for(priority, factor);
        (static_cast<double>(spent) <= budget ? low : high) = factor;
    }
    return low;
}

/// The boxes of the pair on each side of the plane, within `box`.
std::array<Bounds, 2> clip(const gpu::TrianglePair& pair, const Bounds& box, const Plane& plane) {
    constexpr std::array<std::array<std::size_t, 2>, 5> edges{{{0, 1}, {1, 2}, {2, 3}, {3, 0}, {0, 2}}};
    std::array<Bounds, 2> sides;
    for (const auto& edge : edges) {
        const vec3 from = corner_of(pair, edge[0]), to = corner_of(pair, edge[1]);
        const float start = from[plane.axis] - plane.position, end = to[plane.axis] - plane.position;
        if (start <= 0) sides[0].grow(from);
        if (start >= 0) sides[1].grow(from);
        if ((start < 0 && end > 0) || (end < 0 && start > 0)) {
            vec3 crossing = from + (to - from) * (start / (start - end));
            crossing[plane.axis] = plane.position;
            for (Bounds& side : sides) side.grow(crossing);
        }
    }
    for (Bounds& side : sides)
        side = {glm::clamp(side.low, box.low, box.high), glm::clamp(side.high, box.low, box.high)};
    return sides;
}

/// Fills up to `splits` + 1 pieces.
void split(const gpu::TrianglePair& pair, const Piece& piece, std::uint32_t splits, const Grid& grid, Piece* out) {
    const Plane plane = splits > 0 ? grid.best_plane(piece.box) : Plane{};
    if (plane.importance == 0) {
        *out = piece;
        return;
    }
    const auto [below, above] = clip(pair, piece.box, plane);
    const double first = max_component(below.size()), second = max_component(above.size());
    const auto for_first = static_cast<std::uint32_t>(std::lround((splits - 1) * first / (first + second)));
    split(pair, {below, piece.pair}, for_first, grid, out);
    split(pair, {above, piece.pair}, splits - 1 - for_first, grid, out + for_first + 1);
}

} // namespace

std::vector<Piece> split_pairs(std::span<const gpu::TrianglePair> pairs, double extra) {
    Bounds scene;
    for (const gpu::TrianglePair& pair : pairs) scene.grow(bounds_of(pair));
    const Grid grid{scene};
    std::vector<float> priorities(pairs.size());
    tbb::parallel_for(std::size_t{0}, pairs.size(), [&](std::size_t i) { priorities[i] = priority(pairs[i], grid); });

    const double factor = spending_factor(priorities, extra * static_cast<double>(pairs.size()));
    std::vector<std::uint32_t> starts(pairs.size() + 1);
    for (std::size_t i = 0; i < pairs.size(); ++i) starts[i + 1] = starts[i] + 1 + splits_for(priorities[i], factor);

    std::vector<Piece> pieces(starts.back());
    tbb::parallel_for(std::uint32_t{0}, static_cast<std::uint32_t>(pairs.size()), [&](std::uint32_t i) {
        split(pairs[i], {bounds_of(pairs[i]), i}, starts[i + 1] - starts[i] - 1, grid, &pieces[starts[i]]);
    });
    std::erase_if(pieces, [](const Piece& piece) { return piece.box.empty(); });
    return pieces;
}

} // namespace angara::engine
