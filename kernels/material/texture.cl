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

/// A texel's samples come first, and then those of its neighbours. `first` counts samples.
INLINE uchar4 byte_texel(__global const uint4* texels, uint first) {
    return as_uchar4(((__global const uint*)texels)[first >> 2] >> 8 * (first & 3));
}

/// The same. It tests bits, since comparisons would become a switch on a 2-bit integer, which Oclgrind gets wrong.
INLINE float4 wide_texel(__global const uint4* texels, uint first, uint samples) {
    float4 four;
    if (!(samples & (SAMPLES_UINT16 ^ SAMPLES_FLOAT))) {
        four = convert_float4(((__global const ushort4*)texels)[first >> 2]) * (1.0f / 65535.0f);
    } else if (samples & (SAMPLES_HALF ^ SAMPLES_FLOAT)) {
        four = as_float4(texels[first >> 2]);
    } else {
        four = vloada_half4(first >> 2, (__global const half*)texels);
    }
    if (first & 2) four.xy = four.zw;
    if (first & 1) four.x = four.y;
    return four;
}

INLINE float4 decode_srgb_bytes(const Scene* scene, uchar4 bytes) {
    __global const float* table = ARENA(float, scene->lookup, LOOKUP_SRGB);
    return (float4)(table[bytes.x], table[bytes.y], table[bytes.z], bytes.w * (1.0f / 255.0f));
}

/// Linear RGBA at `uv` in one picture.
INLINE float4 sample_level(const Scene* scene, TextureLevel t, float2 uv) {
    const uint wrap_u = t.mode >> TEXTURE_WRAP_U & 3, wrap_v = t.mode >> TEXTURE_WRAP_V & 3;
    const float x = wrap_coordinate(uv.x, wrap_u) * t.width - 0.5f;
    const float y = wrap_coordinate(uv.y, wrap_v) * t.height - 0.5f;
    const float2 corner = floor((float2)(x, y));
    float2 far = (float2)(x, y) - corner;
    if (t.mode >> TEXTURE_NEAREST & 1) far = step(0.5f, far);

    // These count samples.
    const uint channels = t.mode >> TEXTURE_CHANNELS & 3, row = t.width << channels;
    const uint left = wrap_texel((int)corner.x, t.width, wrap_u) << channels;
    const uint right = wrap_texel((int)corner.x + 1, t.width, wrap_u) << channels;
    const uint top = wrap_texel((int)corner.y, t.height, wrap_v) * row;
    const uint bottom = wrap_texel((int)corner.y + 1, t.height, wrap_v) * row;

    const uint buffer = t.mode >> TEXTURE_BUFFER & 3, samples = t.mode >> TEXTURE_SAMPLES & 3;
    __global const uint4* texels = (buffer < 2    ? (buffer == 0 ? scene->texels0 : scene->texels1)
                                    : buffer == 2 ? scene->texels2
                                                  : scene->texels3) +
                                   t.texels;

    // Bytes are usual, and have their four loads in flight at once; the others share one copy of their code.
    float4 value = 0.0f;
    if (samples == SAMPLES_UINT8) {
        const uchar4 a = byte_texel(texels, top + left), b = byte_texel(texels, top + right);
        const uchar4 c = byte_texel(texels, bottom + left), d = byte_texel(texels, bottom + right);
        if (t.mode >> TEXTURE_SRGB_TEXELS & 1) {
            value = mix(mix(decode_srgb_bytes(scene, a), decode_srgb_bytes(scene, b), far.x),
                        mix(decode_srgb_bytes(scene, c), decode_srgb_bytes(scene, d), far.x), far.y);
        } else {
            value = mix(mix(convert_float4(a), convert_float4(b), far.x),
                        mix(convert_float4(c), convert_float4(d), far.x), far.y) *
                    (1.0f / 255.0f);
        }
    } else {
#pragma unroll 1
        for (uint i = 0; i < 4; ++i) {
            const float weight = (i & 1 ? far.x : 1.0f - far.x) * (i & 2 ? far.y : 1.0f - far.y);
            value += weight * wide_texel(texels, (i & 1 ? right : left) + (i & 2 ? bottom : top), samples);
        }
    }
    if (t.mode >> TEXTURE_GREY & 1) value = (float4)(value.xxx, channels & CHANNELS_GREY_ALPHA ? value.y : 1.0f);
    if (!(t.mode >> TEXTURE_SRGB_BLEND & 1)) return value;
    return (float4)(decode_srgb(scene, value.x), decode_srgb(scene, value.y), decode_srgb(scene, value.z), value.w);
}

#ifdef TEXTURE_TABLES
/// The tile that `uv` lies in, and moves `uv` into it.
INLINE TextureTile find_tile(const Scene* scene, const TextureRecord* t, float2* uv) {
    __global const TextureTile* tiles = ARENA(TextureTile, scene->materials, t->texels);
    const float2 cell = floor((float2)(uv->x, 1.0f - uv->y));
    const float index = 1.0f + cell.x + UDIM_COLUMNS * cell.y;
    if (!(cell.x >= 0.0f && cell.x < UDIM_COLUMNS && cell.y >= 0.0f && index < t->width)) return tiles[0];
    *uv += (float2)(-cell.x, cell.y);
    return tiles[(uint)index];
}

/// The level at which a texel is as large as the footprint's narrower side. What is left of its longer one is averaged
/// by a pixel's samples, so a slanting view stays sharp.
INLINE float mip_level(const TextureRecord* t, TextureLevel largest, float4 footprint) {
    const float2 u = (float2)(dot(t->row_u.xy, footprint.xy), dot(t->row_u.xy, footprint.zw)) * (float)largest.width;
    const float2 v = (float2)(dot(t->row_v.xy, footprint.xy), dot(t->row_v.xy, footprint.zw)) * (float)largest.height;
    const float mean = 0.5f * (dot(u, u) + dot(v, v)), area = sqr(u.x * v.y - u.y * v.x);
    const float narrower = sqr(t->row_u.w) * approx_divide(area, mean + safe_sqrt(sqr(mean) - area));
    return narrower > 1.0f ? 0.5f * approx_log2(narrower) : 0.0f;
}
#endif

/// Linear RGBA at `uv`, to which the texture's transform is applied. `footprint` is how the UVs change along two sides
/// of a ray's footprint.
INLINE float4 sample_texture(const Scene* scene, __global const TextureRecord* texture, float2 uv, float4 footprint) {
    const TextureRecord t = *texture;
    uv = (float2)(dot(t.row_u.xy, uv) + t.row_u.z, dot(t.row_v.xy, uv) + t.row_v.z);
#ifndef TEXTURE_TABLES
    const TextureLevel own = {t.width, t.height, t.texels, t.mode};
    return sample_level(scene, own, uv);
#else
    __global const TextureLevel* level = (__global const TextureLevel*)&texture->width;
    float next_share = 0.0f;
    if (t.mode >> TEXTURE_TABLE & 1) {
        const TextureTile tile = find_tile(scene, &t, &uv);
        level = ARENA(TextureLevel, scene->materials, tile.levels);
        const float place = fmin(mip_level(&t, *level, footprint), tile.level_count - 1.0f);
        level += (uint)place;
        next_share = place - floor(place);
    }
    float4 value = 0.0f;
#pragma unroll 1
    for (uint i = 0; i < (next_share > 0.0f ? 2 : 1); ++i)
        value += (i == 0 ? 1.0f - next_share : next_share) * sample_level(scene, level[i], uv);
    return value;
#endif
}

INLINE bool texture_uses_second_uv(__global const TextureRecord* texture) {
    return texture->mode >> TEXTURE_UV_SET & 1;
}
