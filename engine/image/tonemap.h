#pragma once

#include <array>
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
    /// For the product studio. Each takes off the gloss that a surface of its finish shows there, and keeps base
    /// colours
    /// as they are nearly up to white, also saturated ones.
    product,
    product_rough,
    product_matte,
};

/// Throws an input error that lists the valid names.
Tonemap parse_tonemap(std::string_view name);

/// From linear Rec. 709 to sRGB-encoded values in [0, 1]. Negative values and NaNs count as 0.
vec3 apply_tonemap(Tonemap tonemap, const vec3& linear);

/// Some pixels' colours, channel by channel. Loops over them have no branches, and compile to vector instructions.
struct ColorRun {
    static constexpr std::size_t size = 64;
    using Values = std::array<float, size>;

    Values r{}, g{}, b{};

    vec3 get(std::size_t i) const { return {r[i], g[i], b[i]}; }
    void set(std::size_t i, const vec3& color) {
        r[i] = color.r;
        g[i] = color.g;
        b[i] = color.b;
    }
};

/// The same in place, and several times as fast.
void apply_tonemap(Tonemap tonemap, ColorRun& colors);

} // namespace angara::engine
