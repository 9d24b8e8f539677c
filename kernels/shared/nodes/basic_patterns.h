// The checker and the noise that have no counterpart in Blender.
#pragma once

#include "shared/nodes/node.h"

NODES_BEGIN

/// The shift keeps a floor that lies between two layers of cells from flickering between them.
INLINE float3 node_checker(const Node* node) {
    const float3 cell = floor(vector_operand(node, 0) * vector_operand(node, 1) + 0x1p-12f);
    const float3 odd = cell - 2.0f * floor(0.5f * cell);
    const float count = odd.x + odd.y + odd.z;
    return vector_operand(node, count == 1.0f || count == 3.0f ? 3 : 2);
}

/// Stored pictures depend on these bits, so it is not the sampler's hash, which may change.
INLINE uint lattice_bits(uint x, uint y, uint z, uint seed) {
    uint bits = x * 0x8da6b343u + y * 0xd8163841u + z * 0xcb1ab31fu + seed;
    bits = (bits ^ bits >> 16) * 0x7feb352du;
    bits = (bits ^ bits >> 15) * 0x846ca68bu;
    return bits ^ bits >> 16;
}

// Perlin 2002, "Improving Noise", with gradients from a hash. It lies between -1.5 and 1.5, and rarely beyond 0.7.
INLINE float gradient_noise(float3 point, uint seed) {
    const float3 corner = floor(point), t = point - corner;
    const float3 fade = t * t * t * (t * (t * 6.0f - 15.0f) + 10.0f);
    float sum = 0.0f;
    for (int i = 0; i < 8; ++i) {
        const int x = i & 1, y = i >> 1 & 1, z = i >> 2;
        const uint bits = lattice_bits((int)corner.x + x, (int)corner.y + y, (int)corner.z + z, seed);
        const float3 gradient =
            make_float3(bits & 1023, bits >> 10 & 1023, bits >> 20 & 1023) * (2.0f / 1023.0f) - 1.0f;
        const float weight = (x ? fade.x : 1.0f - fade.x) * (y ? fade.y : 1.0f - fade.y) * (z ? fade.z : 1.0f - fade.z);
        sum += weight * dot(gradient, t - make_float3(x, y, z));
    }
    return sum;
}

INLINE float3 node_noise(const Node* node) {
    const uint octaves = (uint)clamp(number_operand(node, 2), 1.0f, 10.0f);
    const float roughness = saturate(number_operand(node, 3));
    float3 place = clamp(vector_operand(node, 0) * vector_operand(node, 1), -1e6f, 1e6f);
    float sum = 0.0f, total = 0.0f, weight = 1.0f;
    NO_UNROLL
    for (uint octave = 0; octave < octaves; ++octave) {
        sum += weight * gradient_noise(place, octave);
        total += weight;
        weight *= roughness;
        place *= 2.0f;
    }
    return splat3(saturate(0.5f + 0.7f * sum / total));
}

NODES_END
