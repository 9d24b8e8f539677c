#pragma once

#include "film/aovs.h"

namespace angara::engine {

/// The picture and the AOVs of a film that was made to `plan`. It takes the film's planes.
Image resolve(Film& film, const AovPlan& plan);

} // namespace angara::engine
