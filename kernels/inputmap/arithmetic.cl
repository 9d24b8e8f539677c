// Nodes that compute on their operands. Where a result is undefined, it is 0.
#pragma once

#include "inputmap/node.cl"

INLINE int3 is_zero_divisor(float3 b) { return fabs(b) < 1e-30f; }

INLINE float3 node_add(float3 a, float3 b) { return a + b; }
INLINE float3 node_subtract(float3 a, float3 b) { return a - b; }
INLINE float3 node_multiply(float3 a, float3 b) { return a * b; }
INLINE float3 node_divide(float3 a, float3 b) { return select(a / b, (float3)(0.0f), is_zero_divisor(b)); }
INLINE float3 node_min(float3 a, float3 b) { return fmin(a, b); }
INLINE float3 node_max(float3 a, float3 b) { return fmax(a, b); }
INLINE float3 node_abs(float3 a) { return fabs(a); }
INLINE float3 node_floor(float3 a) { return floor(a); }

OUTLINE float graph_power(float a, float b) { return a == 0.0f && b < 0.0f ? 0.0f : pow(a, b); }
INLINE float3 node_power(float3 a, float3 b) {
    return (float3)(graph_power(a.x, b.x), graph_power(a.y, b.y), graph_power(a.z, b.z));
}

/// With the sign of `b`, so that a pattern repeats through 0.
OUTLINE float graph_modulo(float a, float b) {
    if (fabs(b) < 1e-30f) return 0.0f;
    const float rest = fmod(a, b);
    return rest != 0.0f && (rest < 0.0f) != (b < 0.0f) ? rest + b : rest;
}
INLINE float3 node_modulo(float3 a, float3 b) {
    return (float3)(graph_modulo(a.x, b.x), graph_modulo(a.y, b.y), graph_modulo(a.z, b.z));
}

/// Into the range where the hardware's sine is accurate. 2 pi is split in two floats, which keeps large angles exact.
INLINE float3 reduce_angle(float3 a) {
    const float3 turns = rint(a * (0.5f * INV_PI));
    return clamp(fma(turns, (float3)(1.74845560e-7f), fma(turns, (float3)(-6.28318548f), a)), -4.0f, 4.0f);
}

INLINE float3 node_sin(float3 a) { return approx_sin(reduce_angle(a)); }
INLINE float3 node_cos(float3 a) { return approx_cos(reduce_angle(a)); }
INLINE float3 node_tan(float3 a) { return node_divide(node_sin(a), node_cos(a)); }
OUTLINE float3 node_asin(float3 a) { return asin(clamp(a, -1.0f, 1.0f)); }
OUTLINE float3 node_acos(float3 a) { return acos(clamp(a, -1.0f, 1.0f)); }
OUTLINE float3 node_atan(float3 a) { return atan(a); }

INLINE float3 node_dot(float3 a, float3 b) { return dot(a, b); }
INLINE float3 node_cross(float3 a, float3 b) { return cross(a, b); }
INLINE float3 node_length(float3 a) { return sqrt(dot(a, a)); }
INLINE float3 node_normalize(float3 a) { return unit_or(a, 0.0f); }

INLINE float3 node_lerp(float3 a, float3 b, float3 t) { return a * (1.0f - t) + b * t; }
INLINE float3 node_select(float3 a, float3 b, float3 t, float3 threshold) { return select(a, b, t > threshold); }

INLINE float3 node_remap(float3 a, float3 from_low, float3 from_high, float3 to_low, float3 to_high) {
    return node_lerp(to_low, to_high, limit_value(node_divide(a - from_low, from_high - from_low)));
}

INLINE float shuffled(float3 a, float3 b, uint source) {
    const float3 v = source < 3 ? a : b;
    return source == 0 || source == 3 ? v.x : source == 1 || source == 4 ? v.y : v.z;
}

INLINE float3 node_shuffle(NodeContext context, float3 a, float3 b) {
    const uint4 sources = *context.parameter;
    return (float3)(shuffled(a, b, sources.x), shuffled(a, b, sources.y), shuffled(a, b, sources.z));
}

/// The parameter is three rows.
INLINE float3 node_matrix_multiply(NodeContext context, float3 a) {
    __global const float4* rows = ARENA(float4, context.parameter, 0);
    const float4 v = (float4)(a, 1.0f);
    return (float3)(dot(rows[0], v), dot(rows[1], v), dot(rows[2], v));
}
