#include "dataset/regions.h"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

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

/// The reverse. It ends at the first length that is negative, or more than any picture has pixels.
std::vector<std::int64_t> lengths_in(std::string_view text) {
    constexpr int most_bits = 35;
    std::vector<std::int64_t> lengths;
    std::int64_t number = 0;
    int bits = 0;
    for (const char character : text) {
        const int group = (character - '0') & 63;
        number |= std::int64_t{group & 31} << bits;
        bits += 5;
        if (bits > most_bits) break;
        if ((group & 32) != 0) continue;
        if ((group & 16) != 0) number -= std::int64_t{1} << bits;
        if (lengths.size() > 2) number += lengths[lengths.size() - 2];
        if (number < 0 || number >> most_bits != 0) break;
        lengths.push_back(std::exchange(number, 0));
        bits = 0;
    }
    return lengths;
}

Region region_of(std::uint16_t instance, Trace trace, std::int64_t pixels) {
    if (trace.area == 0) return {instance};
    if (const std::int64_t rest = pixels - trace.end; rest > 0) trace.lengths.push_back(rest);
    const glm::ivec2 size = trace.high - trace.low;
    return {instance, {trace.low.x, trace.low.y, size.x, size.y}, trace.area, compressed(trace.lengths)};
}

} // namespace

Region encoded(std::uint16_t instance, const BoxMask& mask, int width, int height) {
    const Window& box = mask.box;
    const int end = std::min(box.y + box.height, height);
    Trace trace;
    for (int x = std::max(box.x, 0); x < std::min(box.x + box.width, width); ++x) {
        for (int top = std::max(box.y, 0), bottom = top; top < end; top = ++bottom) {
            while (bottom < end && mask.has(x, bottom)) ++bottom;
            if (bottom > top) trace.add(x, top, bottom, height);
        }
    }
    return region_of(instance, std::move(trace), std::int64_t{width} * height);
}

BoxMask decoded(const Region& region, int height) {
    const Window& box = region.box;
    BoxMask mask{box};
    const std::int64_t first = std::int64_t{box.x} * height, last = first + std::int64_t{box.width} * height;
    std::int64_t start = 0;
    bool is_inside = false;
    for (const std::int64_t length : lengths_in(region.runs)) {
        for (std::int64_t at = std::max(start, first); is_inside && at < std::min(start + length, last); ++at) {
            const int y = static_cast<int>(at % height);
            if (y >= box.y && y < box.y + box.height) mask.pixel(static_cast<int>(at / height), y) = 1;
        }
        start = std::min(start + length, last);
        is_inside = !is_inside;
    }
    return mask;
}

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
    for (auto& [instance, trace] : traces) regions.push_back(region_of(instance, std::move(trace), std::ssize(mask)));
    return regions;
}

} // namespace angara::engine
