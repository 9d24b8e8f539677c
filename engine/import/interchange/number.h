#pragma once

#include <limits>

#include "import/text_encoding.h"

namespace angara::engine::interchange {

/// As `to_number`, also for one whose exponent is beyond a double's range.
inline std::optional<double> to_real(std::string_view word) {
    if (const std::optional<double> number = to_number(word)) return number;
    const std::size_t mark = word.find_first_of("eE");
    if (mark == std::string_view::npos) return std::nullopt;
    const std::optional<double> digits = to_number(word.substr(0, mark)), exponent = to_number(word.substr(mark + 1));
    if (!digits || !exponent) return std::nullopt;
    return *exponent < 0 ? 0 : *digits * std::numeric_limits<double>::infinity();
}

} // namespace angara::engine::interchange
