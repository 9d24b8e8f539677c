// Cameras are drawn until one stands in the open and sees most of the objects.
#pragma once

#include "arrangement/layout.h"
#include "dataset/pinhole.h"

namespace angara::engine::arrangement {

/// No camera is further than this from the layout's centre.
double furthest_camera(const Layout& layout, const ArrangementOptions& options);

/// The best of some random cameras; nothing if none of them sees any object.
std::optional<Pinhole> find_viewpoint(const Layout& layout, const Obstacles& obstacles,
                                      const ArrangementOptions& options, Rng rng);

} // namespace angara::engine::arrangement
