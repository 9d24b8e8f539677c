#pragma once

#include "angara/dataset_options.h"
#include "common/values.h"

namespace angara::cli {

/// "A:B", or "A" for both ends, each of which `parse` reads.
template <typename Range = Interval, typename Parse>
Range parse_range(std::string_view text, const Parse& parse) {
    const std::vector<std::string_view> ends = split(text, ':');
    const Range range{parse(ends.front()), parse(ends.back())};
    if (ends.size() > 2 || range.low > range.high) refuse("expected LOW:HIGH, or one number");
    return range;
}

} // namespace angara::cli
