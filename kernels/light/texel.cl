// The texels of the sky's map and of lamps' textures. See SkyLayout::texels.
#pragma once

#include "math.cl"

INLINE float3 light_texel(__global const uint2* texels, uint index) {
    const uint2 words = texels[index];
    const uint blue = (words.x << 21) | ((words.y & 0x7ffu) << 10);
    return (float3)(as_float((words.x >> 11) << 10), as_float((words.y >> 11) << 10), as_float(blue));
}

/// Bilinear between two columns, and two rows that are given by the index of their first texel.
INLINE float3 blend_light_texels(__global const uint2* texels, int left, int right, int top, int bottom, float2 t) {
    const float3 upper = light_texel(texels, top + left) * (1.0f - t.x) + light_texel(texels, top + right) * t.x;
    const float3 lower = light_texel(texels, bottom + left) * (1.0f - t.x) + light_texel(texels, bottom + right) * t.x;
    return upper * (1.0f - t.y) + lower * t.y;
}
