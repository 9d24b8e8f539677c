#pragma once

#include "arrangement/rng.h"
#include "scene/scene.h"

namespace angara::engine::arrangement {

/// A box, ball, can, cone, ring, bottle or bowl of random proportions, with UVs and without a material.
Scene random_shape(Rng rng);

} // namespace angara::engine::arrangement
