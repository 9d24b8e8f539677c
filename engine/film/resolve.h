#pragma once

#include "film/aovs.h"

namespace angara::engine {

/// The picture and the AOVs of a film that was made to `plan`. `planes` are the film's, taken or copied.
Image resolve(const Film& film, const AovPlan& plan, std::vector<Channel> planes);

} // namespace angara::engine
