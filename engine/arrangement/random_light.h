// Random skies and lamps. The irradiance at the objects is drawn first and then shared out among them, so a picture is
// well exposed whatever the scene's size, its walls and the number of its lamps.
#pragma once

#include "arrangement/catalogue.h"
#include "arrangement/layout.h"

namespace angara::engine::arrangement {

void add_random_light(Scene& scene, const Layout& layout, const Obstacles& obstacles, const Catalogue& catalogue,
                      const ArrangementOptions& options, Rng rng);

} // namespace angara::engine::arrangement
