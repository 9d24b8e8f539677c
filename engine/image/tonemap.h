#pragma once

#include <string_view>

#include "base/math.h"

namespace angara::engine {

enum class Tonemap {
    /// Khronos PBR Neutral, which keeps base colours as they are up to the highlights.
    neutral,
    agx,
    aces,
    /// Only clips and encodes.
    srgb,
};

/// Throws an input error that lists the valid names.
Tonemap parse_tonemap(std::string_view name);

/// From linear Rec. 709 to sRGB-encoded values in [0, 1]. Negative values and NaNs count as 0.
vec3 apply_tonemap(Tonemap tonemap, const vec3& linear);

} // namespace angara::engine
