#pragma once

#include "film/film.h"

namespace angara::engine {

/// The same film with the sums that `channels` names. Those that it has move to the new scales and levels, and
/// the others are 0.
Film with_channels(Film film, std::vector<SumChannel> channels);

} // namespace angara::engine
