#pragma once

#include <string>
#include <string_view>

#include "base/math.h"

namespace angara::engine::obj {

/// What follows `map_Kd` and its like.
struct MapOptions {
    std::string file;
    vec2 scale{1}, offset{0};
    /// A texel counts as base + gain * texel.
    float base = 0, gain = 1;
    float bump_strength = 1;
    bool clamp = false;
    /// r, g, b, m for alpha, or l for grey.
    char channel = 'l';
};

/// The options may stand before or after the file's name, which may hold spaces.
MapOptions parse_map_options(std::string_view text);

} // namespace angara::engine::obj
