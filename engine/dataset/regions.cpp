#include "dataset/regions.h"

#include <limits>
#include <map>

#include "base/math.h"

namespace angara::engine {
namespace {

/// Pixels are counted down each column in turn, as COCO does.
struct Trace {
    /// Outside and inside by turns, starting outside.
    std::vector<std::int64_t> lengths;
    /// Just after the last run.
    std::int64_t end = 0, area = 0;
    glm::ivec2 low{std::numeric_limits<int>::max()}, high{0};

    void add(int x, int top, int bottom, int height) {
        const std::int64_t start = std::int64_t{x} * height + top, length = bottom - top;
        if (start == end && !lengths.empty()) {
            lengths.back() += length;
        } else {
            lengths.insert(lengths.end(), {start - end, length});
        }
        end = start + length;
        area += length;
        low = glm::min(low, {x, top});
        high = glm::max(high, {x + 1, bottom});
    }
};

/// From the fourth on, a length is stored as its difference from the one two before. Each character, counted from "0",
/// holds five bits of that signed number, the lowest first, and a sixth where more follow.
std::string compressed(const std::vector<std::int64_t>& lengths) {
    std::string text;
    for (std::size_t index = 0; index < lengths.size(); ++index) {
        std::int64_t rest = lengths[index] - (index > 2 ? lengths[index - 2] : 0);
        for (; rest < -16 || rest > 15; rest >>= 5) text += static_cast<char>('0' + 32 + (rest & 31));
        text += static_cast<char>('0' + (rest & 31));
    }
    return text;
}

} // namespace

std::vector<Region> find_regions(std::span<const std::uint16_t> mask, int width, int height) {
    std::map<std::uint16_t, Trace> traces;
    for (int x = 0; x < width; ++x) {
        const auto at = [&](int y) { return mask[static_cast<std::size_t>(y) * width + x]; };
        for (int top = 0, bottom = 0; top < height; top = bottom) {
            while (bottom < height && at(bottom) == at(top)) ++bottom;
            if (at(top) != 0) traces[at(top)].add(x, top, bottom, height);
        }
    }

    std::vector<Region> regions;
    regions.reserve(traces.size());
    for (auto& [instance, trace] : traces) {
        if (const std::int64_t rest = std::ssize(mask) - trace.end; rest > 0) trace.lengths.push_back(rest);
        const glm::ivec2 size = trace.high - trace.low;
        regions.push_back(
            {instance, {trace.low.x, trace.low.y, size.x, size.y}, trace.area, compressed(trace.lengths)});
    }
    return regions;
}

} // namespace angara::engine
