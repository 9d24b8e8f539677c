// How large models are in arrangements. Files come in all units, and a ring beside a house makes no useful picture.
#pragma once

#include <span>

#include "angara/arrangement.h"
#include "base/log.h"

namespace angara::engine::arrangement {

struct SizedModel {
    /// It seeds the choice from a range.
    std::string name;
    bool is_distractor = false;
    /// Longest sides in metres: its file's, the one that the user gave it, and the result.
    double own = 1;
    std::optional<double> given;
    double chosen = 1;
};

/// Fills in `chosen`, and returns the median of those that are no distractors. `room` is about the width of the region
/// or surface, where there is one. The log is told of any guess.
double choose_sizes(std::span<SizedModel> models, const ArrangementOptions& options, std::optional<double> room,
                    const Log& log);

} // namespace angara::engine::arrangement
