// The hashes behind Blender's patterns. Any other would move every cell and every swirl.
#pragma once

#include "shared/nodes/functions.h"

NODES_BEGIN

/// Jenkins's lookup3 with the seed 13, of `count` words from 1 to 4. The words beyond must be 0.
INLINE uint lookup3(uint count, uint x, uint y, uint z, uint w) {
    const uint start = 0xdeadbeefu + 4 * count + 13;
    uint a = start + x, b = start + y, c = start + z;
    if (count == 4) {
        a = (a - c) ^ rotate(c, 4u), c += b;
        b = (b - a) ^ rotate(a, 6u), a += c;
        c = (c - b) ^ rotate(b, 8u), b += a;
        a = (a - c) ^ rotate(c, 16u), c += b;
        b = (b - a) ^ rotate(a, 19u), a += c;
        c = (c - b) ^ rotate(b, 4u), b += a;
        a += w;
    }
    c = (c ^ b) - rotate(b, 14u);
    a = (a ^ c) - rotate(c, 11u);
    b = (b ^ a) - rotate(a, 25u);
    c = (c ^ b) - rotate(b, 16u);
    a = (a ^ c) - rotate(c, 4u);
    b = (b ^ a) - rotate(a, 14u);
    return (c ^ b) - rotate(b, 24u);
}

/// From 0 to 1, for the bits of the first `count` arguments.
OUTLINE float random_number(uint count, float x, float y, float z, float w) {
    return (float)lookup3(count, as_uint(x), count > 1 ? as_uint(y) : 0u, count > 2 ? as_uint(z) : 0u, as_uint(w)) *
           0x1p-32f;
}

/// Three numbers from 0 to 1, for the bits of a pattern's point. The first is its `random_number`.
OUTLINE float3 random_color(uint dimensions, float4 p) {
    const float red = random_number(dimensions, p.x, p.y, p.z, p.w);
    if (dimensions == 4)
        return make_float3(red, random_number(4, p.z, p.x, p.w, p.y), random_number(4, p.w, p.z, p.y, p.x));
    // Where there is room, the channel's number is one more coordinate.
    const float4 green = p + unit_axis(dimensions), blue = green + unit_axis(dimensions);
    return make_float3(red, random_number(dimensions + 1, green.x, green.y, green.z, green.w),
                       random_number(dimensions + 1, blue.x, blue.y, blue.z, blue.w));
}

// Jarzynski and Olano 2020, "Hash Functions for GPU Rendering": pcg2d, pcg3d and pcg4d. Blender computes them on signed
// integers, so the shift repeats the sign. Each gives numbers from 0 to 1 for a cell.

INLINE uint pcg_seed(int coordinate) { return (uint)coordinate * 1664525u + 1013904223u; }
INLINE uint pcg_fold(uint x) { return x ^ (uint)((int)x >> 16); }
INLINE float pcg_number(uint x) { return (float)(int)(x & 0x7fffffffu) * 0x1p-31f; }

INLINE float4 pcg2d(int i, int j) {
    uint x = pcg_seed(i), y = pcg_seed(j);
    x += y * 1664525u, y += x * 1664525u;
    x = pcg_fold(x), y = pcg_fold(y);
    x += y * 1664525u, y += x * 1664525u;
    return make_float4(pcg_number(x), pcg_number(y), 0.0f, 0.0f);
}

INLINE float4 pcg3d(int i, int j, int k) {
    uint x = pcg_seed(i), y = pcg_seed(j), z = pcg_seed(k);
    x += y * z, y += z * x, z += x * y;
    x = pcg_fold(x), y = pcg_fold(y), z = pcg_fold(z);
    x += y * z, y += z * x, z += x * y;
    return make_float4(pcg_number(x), pcg_number(y), pcg_number(z), 0.0f);
}

INLINE float4 pcg4d(int i, int j, int k, int l) {
    uint x = pcg_seed(i), y = pcg_seed(j), z = pcg_seed(k), w = pcg_seed(l);
    x += y * w, y += z * x, z += x * y, w += y * z;
    x = pcg_fold(x), y = pcg_fold(y), z = pcg_fold(z), w = pcg_fold(w);
    x += y * w, y += z * x, z += x * y, w += y * z;
    return make_float4(pcg_number(x), pcg_number(y), pcg_number(z), pcg_number(w));
}

NODES_END
