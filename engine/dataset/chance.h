#pragma once

#include <cstdint>
#include <string_view>

#include <fmt/core.h>
#include <glm/trigonometric.hpp>

#include "angara/dataset_options.h"
#include "base/hash.h"

namespace angara::engine {

inline Interval in_radians(const Interval& degrees) { return {glm::radians(degrees.low), glm::radians(degrees.high)}; }

/// The random numbers of one view. Each is a hash of the seed, the view and its purpose, so it depends neither on the
/// other views nor on which other numbers are drawn.
struct Chance {
    std::uint32_t seed = 0;
    std::size_t view = 0;

    std::uint64_t bits(std::string_view purpose, std::size_t item = 0) const {
        return digest(fmt::format("{} {} {} {}", seed, view, purpose, item)).low;
    }

    double uniform(const Interval& range, std::string_view purpose, std::size_t item = 0) const {
        return range.low + (range.high - range.low) * (static_cast<double>(bits(purpose, item) >> 11) * 0x1p-53);
    }
};

} // namespace angara::engine
