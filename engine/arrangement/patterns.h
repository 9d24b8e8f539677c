// Generated textures. They are bitmaps, so that no kernel depends on them, and they tile.
#pragma once

#include "arrangement/rng.h"
#include "image/bitmap.h"

namespace angara::engine::arrangement {

enum class Pattern { stone, marble, wood, planks, tiles, bricks, cloth, checks, stripes, terrazzo, dead_leaves };
inline constexpr int pattern_count = static_cast<int>(Pattern::dead_leaves) + 1;

/// Grey, for a material to mix two colours by, with joints at 0. The dead leaves alone have colours, in sRGB.
Bitmap make_pattern(Pattern pattern, Rng rng);

/// Linear. The hue goes once around from 0 to 1, and all three are as a colour picker has them.
vec3 from_hsv(double hue, double saturation, double value);

} // namespace angara::engine::arrangement
