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

/// For each number but 0 that the mask holds, in their order.
std::vector<Region> find_regions(std::span<const std::uint16_t> mask, int width, int height);

} // namespace angara::engine
