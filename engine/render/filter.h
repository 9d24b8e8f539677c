#pragma once

#include <span>

#include "angara/settings.h"

namespace angara::engine {

/// Fills `offsets` with the filter's quantiles along one axis, in pixels from the centre.
void tabulate_filter(PixelFilter filter, std::span<float> offsets);

} // namespace angara::engine
