// The texels of the sky's map and of lamps' textures.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "image/bitmap.h"

namespace angara::engine {

/// Keeps sums of texels finite.
inline constexpr float brightest_texel = 1e30f;

/// See SkyLayout::texels.
struct PackedTexel {
    std::uint32_t first, second;
};

inline PackedTexel pack_texel(const vec3& color) {
    const auto cut = [](float value) { return (std::bit_cast<std::uint32_t>(value) + 0x200) >> 10; };
    const std::uint32_t blue = cut(color.b);
    return {cut(color.r) << 11 | blue >> 11, cut(color.g) << 11 | (blue & 0x7ff)};
}

/// Linear, and never negative.
inline vec3 read_texel(const Bitmap& map, std::size_t x, std::size_t y) {
    vec3 color;
    if (map.type == SampleType::float32 && map.channels >= 3) {
        const std::size_t index =
            (y * static_cast<std::size_t>(map.width) + x) * static_cast<std::size_t>(map.channels);
        std::memcpy(&color, map.samples.data() + index * sizeof(float), sizeof color);
    } else {
        color = map.texel(static_cast<int>(x), static_cast<int>(y));
        if (map.type != SampleType::float32)
            color = {srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b)};
    }
    const auto limit = [](float value) { return value > 0 ? std::min(value, brightest_texel) : 0.0f; };
    return {limit(color.r), limit(color.g), limit(color.b)};
}

} // namespace angara::engine
