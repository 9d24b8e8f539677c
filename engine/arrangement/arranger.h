// One arrangement: its objects are drawn, laid out and looked at, and only then is a scene put together.
#pragma once

#include "arrangement/catalogue.h"
#include "dataset/pinhole.h"

namespace angara::engine::arrangement {

/// As the public `PlacedModel`.
struct ArrangedObject {
    std::optional<std::size_t> model;
    std::uint32_t node = 0;
    double scale = 1;
    bool is_distractor = false;
};

struct Arranged {
    Scene scene;
    std::vector<ArrangedObject> objects;
    Pinhole camera;
};

/// As `Arranger::at`.
Arranged arrange(const Catalogue& catalogue, const ArrangementOptions& options, std::uint64_t number);

} // namespace angara::engine::arrangement
