#pragma once

#include "angara/dataset_options.h"

namespace angara::engine {

/// Throws an input error for a value out of range. The look and the field of view are checked with the scene's staging.
void check_ranges(const DatasetOptions& options);

/// Throws an input error for an option that only views of one scene can follow.
void check_for_arrangements(const DatasetOptions& options);

} // namespace angara::engine
