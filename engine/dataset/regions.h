#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "angara/settings.h"

namespace angara::engine {

/// The pixels of one instance in a mask.
struct Region {
    std::uint16_t instance = 0;
    Window box;
    std::int64_t area = 0;
    /// COCO's compressed run-length encoding.
    std::string runs;
};

/// Some pixels, held only within a box, which may reach beyond the picture.
struct BoxMask {
    explicit BoxMask(const Window& within = {})
        : box(within), pixels(static_cast<std::size_t>(within.width) * within.height) {}

    Window box;
    /// In rows; not 0 for those that it has.
    std::vector<std::uint8_t> pixels;

    /// Within the box.
    std::uint8_t& pixel(int x, int y) { return pixels[index_of(x, y)]; }
    /// Anywhere.
    bool has(int x, int y) const {
        return x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height &&
               pixels[index_of(x, y)] != 0;
    }

    /// Those that it has, in rows from the top.
    template <typename Visit>
    void for_each_pixel(const Visit& visit) const {
        for (int y = box.y; y < box.y + box.height; ++y) {
            for (int x = box.x; x < box.x + box.width; ++x) {
                if (pixels[index_of(x, y)] != 0) visit(x, y);
            }
        }
    }

private:
    std::size_t index_of(int x, int y) const { return static_cast<std::size_t>(y - box.y) * box.width + (x - box.x); }
};

/// Of the mask's pixels within a picture of this size. Its area is 0 where there are none.
Region encoded(std::uint16_t instance, const BoxMask& mask, int width, int height);

/// The region's box must be within a picture of this height. Whatever its runs say, it reads each of their characters
/// once, and sets no pixel outside that box.
BoxMask decoded(const Region& region, int height);

/// For each number but 0 that the mask holds, in their order.
std::vector<Region> find_regions(std::span<const std::uint16_t> mask, int width, int height);

} // namespace angara::engine
