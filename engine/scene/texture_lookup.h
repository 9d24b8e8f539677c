// Texture look-ups on the host.
#pragma once

#include <algorithm>

#include "scene/texture.h"

namespace angara::engine {

/// Linear RGBA at `uv`, as kernels/material/texture.cl computes it without mip maps.
vec4 sample_texture(const Texture& texture, vec2 uv);

/// The same without blending, whatever its filter.
inline vec4 nearest_texel(Texture texture, const vec2& uv) {
    texture.filter = TextureFilter::nearest;
    return sample_texture(texture, uv);
}

/// For one of the texture's pictures: whether it is sRGB-encoded, and whether its texels are decoded before they blend.
inline bool is_srgb(const Texture& texture, const Bitmap& picture) {
    return texture.srgb && picture.type != SampleType::float32;
}
inline bool decodes_texels(const Texture& texture, const Bitmap& picture) {
    return is_srgb(texture, picture) && texture.decode_first && texture.filter == TextureFilter::linear;
}

/// Along U and V. Tiles do not wrap.
inline std::pair<Wrap, Wrap> wraps_of(const Texture& texture) {
    return texture.bitmap->tiles.empty() ? std::pair{texture.wrap_u, texture.wrap_v}
                                         : std::pair{Wrap::clamp, Wrap::clamp};
}

/// For a column or row that may lie one beyond either end.
inline int wrap_texel(int i, int size, Wrap wrap) {
    return wrap == Wrap::repeat ? (i + size) % size : std::clamp(i, 0, size - 1);
}

inline vec4 decode_srgb(const vec4& v) { return {srgb_to_linear(v.r), srgb_to_linear(v.g), srgb_to_linear(v.b), v.a}; }

} // namespace angara::engine
