#pragma once

#include "film/aovs.h"
#include "image/bitmap.h"
#include "image/output.h"

namespace angara::engine {

/// The picture and the AOVs of a film that was made to `plan`. `planes` are the film's, taken or copied.
Image resolve(const Film& film, const AovPlan& plan, std::vector<Channel> planes);

/// As `develop` with alpha would make it of the resolved picture, but in one pass. The film has no shadow catcher, and
/// no pixel without samples. `rgba` has four bytes for each of its pixels.
void develop_film(const Film& film, const OutputOptions& options, std::span<std::byte> rgba);

} // namespace angara::engine
