#include "dataset/outlines.h"

#include <algorithm>
#include <array>

namespace angara::engine {
namespace {

using glm::ivec2;

/// The sides of a pixel in the order of a clockwise walk, with Y down.
enum Side { top, right, bottom, left };
constexpr std::array<ivec2, 4> outwards{{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};
/// Where that walk begins each.
constexpr std::array<ivec2, 4> starts{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};

/// Walks along the sides of pixels that face the background or a cut, with the mask on its right.
class Tracer {
public:
    explicit Tracer(const BoxMask& mask) : mask_(mask), cuts_(mask.box), walked_(mask.box) {}

    /// In rows from the top, a hole is first met at the bottom of a pixel, and any other outline at the top of one.
    std::vector<Outline> trace(std::vector<ivec2>& above_holes) {
        std::vector<Outline> outlines;
        walked_ = BoxMask{mask_.box};
        mask_.for_each_pixel([&](int x, int y) {
            if (is_new({x, y}, top)) outlines.push_back(walk({x, y}, top));
            if (!is_new({x, y}, bottom)) return;
            walk({x, y}, bottom);
            above_holes.emplace_back(x, y);
        });
        return outlines;
    }

    /// Along the left side of this pixel and of those above it, until it meets the background.
    void cut_upwards(ivec2 pixel) {
        for (; mask_.has(pixel.x, pixel.y) && mask_.has(pixel.x - 1, pixel.y); --pixel.y)
            cuts_.pixel(pixel.x, pixel.y) = 1;
    }

private:
    bool is_closed(const ivec2& pixel, int side) const {
        const ivec2 other = pixel + outwards[side];
        return !mask_.has(other.x, other.y) || (other.y == pixel.y && cuts_.has(std::max(pixel.x, other.x), pixel.y));
    }

    bool is_new(const ivec2& pixel, int side) {
        return is_closed(pixel, side) && (walked_.pixel(pixel.x, pixel.y) & 1 << side) == 0;
    }

    Outline walk(ivec2 pixel, int side) {
        Outline corners;
        while (is_new(pixel, side)) {
            walked_.pixel(pixel.x, pixel.y) |= 1 << side;
            const int ahead = (side + 1) % 4;
            if (is_closed(pixel, ahead)) {
                side = ahead;
            } else {
                pixel += outwards[ahead];
                if (is_closed(pixel, side)) continue;
                pixel += outwards[side];
                side = (side + 3) % 4;
            }
            corners.push_back(pixel + starts[side]);
        }
        return corners;
    }

    const BoxMask& mask_;
    /// The pixels whose left side is cut, and a bit for each side that has been walked.
    BoxMask cuts_, walked_;
};

} // namespace

std::vector<Outline> find_outlines(const BoxMask& mask) {
    Tracer tracer{mask};
    std::vector<ivec2> above_holes;
    std::vector<Outline> outlines = tracer.trace(above_holes);
    if (above_holes.empty()) return outlines;
    for (const ivec2& pixel : above_holes) tracer.cut_upwards(pixel);
    return tracer.trace(above_holes);
}

Outline joined(const std::vector<Outline>& outlines) {
    Outline all;
    for (Outline part : outlines) {
        if (all.empty()) {
            all = std::move(part);
            continue;
        }
        const auto nearest_to = [](Outline& corners, const ivec2& target) {
            return std::ranges::min_element(
                corners, {}, [&](const ivec2& corner) { return glm::distance(vec2{corner}, vec2{target}); });
        };
        const auto from = nearest_to(all, part.front());
        std::rotate(part.begin(), nearest_to(part, *from), part.end());
        part.push_back(part.front());
        part.push_back(*from);
        all.insert(from + 1, part.begin(), part.end());
    }
    return all;
}

} // namespace angara::engine
