#pragma once

#include "film/film.h"

namespace angara::engine {

/// The same film with the sums that `channels` names. Those that it has keep their own scales, and the others are 0.
Film with_channels(Film film, std::vector<SumChannel> channels);

} // namespace angara::engine
