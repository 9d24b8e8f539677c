// Texture look-ups. They filter in software, since hardware filters differ between vendors and have 8 bits of weight.
#pragma once

#include "scene.cl"
#include "shared/texels.h"

INLINE int wrap_texel(int i, int size, uint wrap) {
    if (wrap == WRAP_REPEAT) return i < 0 ? i + size : i >= size ? i - size : i;
    return clamp(i, 0, size - 1);
}

/// Into [0, 1]. Whatever is not a number becomes 0.
INLINE float wrap_coordinate(float u, uint wrap) {
    if (wrap == WRAP_REPEAT) u -= floor(u);
    if (wrap & WRAP_MIRROR) u = 1.0f - fabs(u - 2.0f * floor(0.5f * u) - 1.0f);
    return fmin(fmax(u, 0.0f), 1.0f);
}

/// The table has an entry for each 8-bit value, and is within 1e-5 between them.
INLINE float decode_srgb(const Scene* scene, float encoded) {
    __global const float* table = ARENA(float, scene->lookup, LOOKUP_SRGB);
    const float position = encoded * 255.0f;
    const int below = min((int)position, 254);
    return mix(table[below], table[below + 1], position - below);
}

INLINE float4 rgba8_texel(__global const uint4* texels, uint index) {
    return convert_float4(as_uchar4(((__global const uint*)texels)[index]));
}

/// It tests bits, since comparisons would become a switch on a 2-bit integer, which Oclgrind gets wrong.
INLINE float4 other_texel(__global const uint4* texels, uint index, uint format) {
    if (!(format & (TEXELS_GREY8 ^ TEXELS_RGBA16)))
        return (float4)((float3)(((__global const uchar*)texels)[index] * (1.0f / 255.0f)), 1.0f);
    if (format & (TEXELS_RGBA16 ^ TEXELS_RGBA32F)) return as_float4(texels[index]);
    return convert_float4(((__global const ushort4*)texels)[index]) * (1.0f / 65535.0f);
}

/// Linear RGBA at `uv`, to which the texture's transform is applied.
INLINE float4 sample_texture(const Scene* scene, __global const TextureRecord* texture, float2 uv) {
    const TextureRecord t = *texture;
    const uint wrap_u = t.mode >> TEXTURE_WRAP_U & 3, wrap_v = t.mode >> TEXTURE_WRAP_V & 3;
    const float x = wrap_coordinate(dot(t.row_u.xy, uv) + t.row_u.z, wrap_u) * t.width - 0.5f;
    const float y = wrap_coordinate(dot(t.row_v.xy, uv) + t.row_v.z, wrap_v) * t.height - 0.5f;
    const float2 corner = floor((float2)(x, y));
    float2 far = (float2)(x, y) - corner;
    if (t.mode >> TEXTURE_NEAREST & 1) far = step(0.5f, far);

    const uint left = wrap_texel((int)corner.x, t.width, wrap_u);
    const uint right = wrap_texel((int)corner.x + 1, t.width, wrap_u);
    const uint top = wrap_texel((int)corner.y, t.height, wrap_v) * t.width;
    const uint bottom = wrap_texel((int)corner.y + 1, t.height, wrap_v) * t.width;

    const uint buffer = t.mode >> TEXTURE_BUFFER & 3, format = t.mode >> TEXTURE_FORMAT & 3;
    __global const uint4* texels = (buffer < 2    ? (buffer == 0 ? scene->texels0 : scene->texels1)
                                    : buffer == 2 ? scene->texels2
                                                  : scene->texels3) +
                                   t.texels;

    // The usual format has its four loads in flight at once; the others share one copy of their code.
    float4 value = 0.0f;
    if (format == TEXELS_RGBA8) {
        value = mix(mix(rgba8_texel(texels, top + left), rgba8_texel(texels, top + right), far.x),
                    mix(rgba8_texel(texels, bottom + left), rgba8_texel(texels, bottom + right), far.x), far.y) *
                (1.0f / 255.0f);
    } else {
#pragma unroll 1
        for (uint i = 0; i < 4; ++i) {
            const float weight = (i & 1 ? far.x : 1.0f - far.x) * (i & 2 ? far.y : 1.0f - far.y);
            value += weight * other_texel(texels, (i & 1 ? right : left) + (i & 2 ? bottom : top), format);
        }
    }
    if (!(t.mode >> TEXTURE_SRGB & 1)) return value;
    return (float4)(decode_srgb(scene, value.x), decode_srgb(scene, value.y), decode_srgb(scene, value.z), value.w);
}

INLINE bool texture_uses_second_uv(__global const TextureRecord* texture) {
    return texture->mode >> TEXTURE_UV_SET & 1;
}
