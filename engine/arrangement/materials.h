// Random materials. They use only inputs that the plain shading kernel has, so none of them compiles anything.
#pragma once

#include "arrangement/catalogue.h"

namespace angara::engine::arrangement {

/// For a floor or a wall whose sides, over which its UVs run from 0 to 1, are so many times as long as the layout's
/// radius.
Material random_room_material(const Catalogue& catalogue, const vec2& sides, Rng rng);

/// Plastic or metal, and where `textured` allows it, perhaps a texture.
Material random_object_material(const Catalogue& catalogue, bool textured, Rng rng);

/// Leaves alone a material that transmits, since clear glass and frosted glass are different things.
void shift_roughness(Material& material, float shift);

} // namespace angara::engine::arrangement
