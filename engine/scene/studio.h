// The built-in skies. Both are grey, and are set up for a camera at `three_quarters`.
#pragma once

#include "image/tonemap.h"
#include "scene/scene.h"

namespace angara::engine {

/// In the general one, a white matte surface that faces the brightest way returns a little less than 1. In the product
/// studio, a surface that faces the camera, from any height, returns its own colour.
Sky studio_sky(Studio studio = Studio::general);

/// Which studio a sky's map is, if any.
std::optional<Studio> studio_of(const std::optional<Sky>& sky);

/// Of the product studio's tone mappings, the one for the finish that most of the model's painted surface has.
Tonemap product_tonemap(const Scene& scene);

/// Turns the sky as far as the view has gone round from `three_quarters`. The scene has both.
void turn_sky_with_view(Scene& scene);

} // namespace angara::engine
