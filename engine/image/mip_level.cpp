#include "image/mip_level.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#include <tbb/parallel_for.h>

namespace angara::engine {
namespace {

/// Visits those of `from` cells that cell `index` of `to` overlaps, each with its share of that cell.
template <typename Visit>
void for_each_covered(std::int64_t index, std::int64_t from, std::int64_t to, const Visit& visit) {
    const std::int64_t begin = index * from, end = begin + from;
    for (std::int64_t i = begin / to; i * to < end; ++i) {
        const std::int64_t overlap = std::min(end, (i + 1) * to) - std::max(begin, i * to);
        visit(static_cast<int>(i), static_cast<float>(overlap) / static_cast<float>(from));
    }
}

} // namespace

glm::ivec2 level_size(const glm::ivec2& size, int level) { return glm::max(size >> level, 1); }

int last_level(const glm::ivec2& size) {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(size.x, size.y)))) - 1;
}

std::vector<vec4> average_down(const glm::ivec2& from, const RowReader& read, const glm::ivec2& to) {
    std::vector<vec4> means(static_cast<std::size_t>(to.x) * to.y, vec4{0});
    tbb::parallel_for(0, to.y, [&](int y) {
        std::vector<vec4> row(from.x), columns(from.x, vec4{0});
        for_each_covered(y, from.y, to.y, [&](int source, float share) {
            read(source, row);
            for (int x = 0; x < from.x; ++x) columns[x] += share * row[x];
        });
        vec4* out = &means[static_cast<std::size_t>(y) * to.x];
        for (int x = 0; x < to.x; ++x)
            for_each_covered(x, from.x, to.x, [&](int source, float share) { out[x] += share * columns[source]; });
    });
    return means;
}

} // namespace angara::engine
