#include "controller/light/cell_table.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace angara::engine {
namespace {

/// A random number is a multiple of 1 / this. So are the table's values, which makes each probability exact.
constexpr std::uint32_t resolution = 1U << 24;

void fill_guide(std::span<std::uint32_t> guide, std::span<const float> cdf) {
    const float width = 1 / static_cast<float>(guide.size());
    const auto last_cell = static_cast<std::uint32_t>(cdf.size() - 2);
    std::uint32_t cell = 0;
    for (std::size_t slot = 0; slot < guide.size(); ++slot) {
        const float start = static_cast<float>(slot) * width;
        while (cell < last_cell && cdf[cell + 1] <= start) ++cell;
        const std::uint32_t first = cell;
        while (cell < last_cell && cdf[cell + 1] < start + width) ++cell;
        guide[slot] = first | cell << 16;
    }
}

} // namespace

gpu::CellTable allocate_cell_table(Arena& arena, std::size_t count, std::size_t rows) {
    gpu::CellTable table{};
    table.count = static_cast<std::uint32_t>(count);
    table.guide_size = std::bit_ceil(table.count);
    table.cdf = arena.allocate<float>(rows * (count + 1));
    table.guide = arena.allocate<std::uint32_t>(rows * table.guide_size);
    return table;
}

double fill_cell_table(Arena& arena, const gpu::CellTable& table, std::size_t row, std::span<const float> weights) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    if (!(total > 0)) return 0;

    const std::span cdf{arena.at<float>(table.cdf) + row * (weights.size() + 1), weights.size() + 1};
    // The half keeps a sum that rounding left just short of the total from losing the last step.
    const double scale = (resolution + 0.5) / total;
    double sum = 0;
    for (std::size_t cell = 0; cell < weights.size(); ++cell) {
        sum += weights[cell];
        cdf[cell + 1] = static_cast<float>(static_cast<std::int32_t>(sum * scale)) / resolution;
    }
    fill_guide({arena.at<std::uint32_t>(table.guide) + row * table.guide_size, table.guide_size}, cdf);
    return total;
}

} // namespace angara::engine
