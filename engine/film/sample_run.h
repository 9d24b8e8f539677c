#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace angara::engine {

/// The samples that each pixel has from one index on, without a gap.
struct SampleRun {
    std::uint32_t first = 0;
    /// What all pixels have, and what each has besides: empty for as long as they gain samples together.
    std::uint32_t shared = 0;
    std::vector<std::uint32_t> own;

    std::uint32_t samples(std::size_t pixel) const { return shared + (own.empty() ? 0 : own[pixel]); }

    /// The fewest and the most that a pixel has.
    std::pair<std::uint32_t, std::uint32_t> range() const {
        std::uint32_t least = own.empty() ? 0 : own.front(), most = least;
        for (const std::uint32_t count : own) {
            least = std::min(least, count);
            most = std::max(most, count);
        }
        return {shared + least, shared + most};
    }

    /// The first index that no pixel has reached.
    std::uint32_t end() const { return first + range().second; }
};

} // namespace angara::engine
