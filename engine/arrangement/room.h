// The floor and the walls that are generated around a layout. There is no ceiling, so the sky lights them.
#pragma once

#include "arrangement/layout.h"

namespace angara::engine::arrangement {

/// A floor or a wall.
struct Panel {
    /// From a square of side 1 that faces +Y.
    dmat4 to_world{1};

    vec2 size() const { return {glm::length(to_world[0]), glm::length(to_world[2])}; }
};

/// The floor comes first. Every camera that the options allow has room on at least two sides.
std::vector<Panel> random_room(const Layout& layout, const ArrangementOptions& options, Rng rng);

Obstacles obstacles_of(std::span<const Panel> room);

} // namespace angara::engine::arrangement
