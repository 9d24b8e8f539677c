// Transforms, and the tracks along which they change while the shutter is open.
#pragma once

#include "math.cl"

/// The rows of a matrix.
typedef struct {
    float4 x, y, z;
} Affine;

INLINE Affine load_affine(__global const float4* rows) {
    const Affine m = {rows[0], rows[1], rows[2]};
    return m;
}

INLINE float3 transform_vector(Affine m, float3 v) {
    return (float3)(dot(m.x.xyz, v), dot(m.y.xyz, v), dot(m.z.xyz, v));
}

INLINE float3 transform_point(Affine m, float3 p) { return transform_vector(m, p) + (float3)(m.x.w, m.y.w, m.z.w); }

#ifdef MOTION_BLUR

/// The key before `time`, among evenly spaced ones, and how far it is from there to the next.
INLINE uint key_before(uint segments, float time, float* share) {
    const float position = time * segments;
    const uint key = min((uint)position, segments - 1);
    *share = position - key;
    return key;
}

/// Every point moves in a straight line from key to key, so the boxes at the keys bound the whole way.
INLINE Affine follow_track(__global const uint4* arena, uint track, float time) {
    float share;
    __global const float4* rows = ARENA(float4, arena, track + 1 + 3 * key_before(arena[track].x, time, &share));
    const Affine m = {mix(rows[0], rows[3], share), mix(rows[1], rows[4], share), mix(rows[2], rows[5], share)};
    return m;
}

INLINE Affine invert(Affine m) {
    const float3 first = cross(m.y.xyz, m.z.xyz);
    const float scale = 1.0f / dot(m.x.xyz, first);
    const float3 a = first * scale, b = cross(m.z.xyz, m.x.xyz) * scale, c = cross(m.x.xyz, m.y.xyz) * scale;
    const float3 d = -(a * m.x.w + b * m.y.w + c * m.z.w);
    const Affine inverse = {(float4)(a.x, b.x, c.x, d.x), (float4)(a.y, b.y, c.y, d.y), (float4)(a.z, b.z, c.z, d.z)};
    return inverse;
}

#endif
