#pragma once

#include "inputmap/node.cl"
#include "sampling/hash.cl"

/// The shift keeps a floor that lies between two layers of cells from flickering between them.
INLINE float3 node_checker(float3 point, float3 scale, float3 a, float3 b) {
    const float3 cell = floor(point * scale + 0x1p-12f);
    const float3 odd = cell - 2.0f * floor(0.5f * cell);
    const float count = odd.x + odd.y + odd.z;
    return count == 1.0f || count == 3.0f ? b : a;
}

// Perlin 2002, "Improving Noise", with gradients from a hash. It lies between -1.5 and 1.5, and rarely beyond 0.7.
INLINE float gradient_noise(float3 point, uint seed) {
    const float3 corner = floor(point), t = point - corner;
    const float3 fade = t * t * t * (t * (t * 6.0f - 15.0f) + 10.0f);
    const uint3 cell = as_uint3(convert_int3(corner));
    float sum = 0.0f;
    for (uint i = 0; i < 8; ++i) {
        const uint x = i & 1, y = i >> 1 & 1, z = i >> 2;
        const uint bits =
            hash_word((cell.x + x) * 0x8da6b343u + (cell.y + y) * 0xd8163841u + (cell.z + z) * 0xcb1ab31fu + seed);
        const float3 gradient = (float3)(bits & 1023, bits >> 10 & 1023, bits >> 20 & 1023) * (2.0f / 1023.0f) - 1.0f;
        const float weight = (x ? fade.x : 1.0f - fade.x) * (y ? fade.y : 1.0f - fade.y) * (z ? fade.z : 1.0f - fade.z);
        sum += weight * dot(gradient, t - (float3)(x, y, z));
    }
    return sum;
}

OUTLINE float3 node_noise(float3 point, float3 scale, float3 octaves, float3 roughness) {
    const uint count = (uint)clamp(octaves.x, 1.0f, 10.0f);
    float3 place = clamp(point * scale, -1e6f, 1e6f);
    float sum = 0.0f, total = 0.0f, weight = 1.0f;
#pragma unroll 1
    for (uint octave = 0; octave < count; ++octave) {
        sum += weight * gradient_noise(place, octave);
        total += weight;
        weight *= saturate(roughness.x);
        place *= 2.0f;
    }
    return saturate(0.5f + 0.7f * sum / total);
}
