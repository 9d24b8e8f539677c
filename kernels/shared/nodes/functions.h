// Functions that several of Blender's nodes use.
#pragma once

#include "shared/nodes/arithmetic.h"

NODES_BEGIN

#define FULL_TURN (2.0f * PI)

INLINE float fraction(float x) { return x - floor(x); }

/// Unlike mix(), defined where `t` is beyond 0 and 1.
INLINE float graph_mix(float a, float b, float t) { return a * (1.0f - t) + b * t; }
INLINE float3 graph_mix3(float3 a, float3 b, float t) { return graph_lerp(a, b, splat3(t)); }

/// Unlike clamp(), defined for a NaN, and where `low` is above `high`, which then wins.
INLINE float bounded(float x, float low, float high) { return fmin(fmax(x, low), high); }

/// Towards 0. Defined for every float, and with room to count on by a few.
INLINE int whole_part(float x) { return (int)bounded(x, -2e9f, 2e9f); }

/// The floor of a / b, or 0 where `b` is. A device's division may fall just short of a whole quotient.
INLINE float whole_quotient(float a, float b) {
    const float below = floor(graph_divide(a, b));
    return (below + 1.0f) * b == a && b != 0.0f ? below + 1.0f : below;
}

/// With the sign of `a`.
INLINE float remainder_of(float a, float b) { return copysign(graph_modulo(fabs(a), fabs(b)), a); }

/// The smooth step from 0 to 1, with level ends.
INLINE float ease(float x) {
    const float t = bounded(x, 0.0f, 1.0f);
    return t * t * (3.0f - 2.0f * t);
}

/// The step whose ends also have no curvature, for `t` from 0 to 1. Perlin 2002, "Improving Noise".
INLINE float quintic_ease(float t) { return t * t * t * (t * (t * 6.0f - 15.0f) + 10.0f); }

/// The angle of (x, y) from the X axis, and 0 at the origin.
INLINE float angle_of(float x, float y) { return x == 0.0f && y == 0.0f ? 0.0f : graph_atan2(y, x); }

OUTLINE float graph_exp(float x) { return exp(x); }

INLINE float3 direction_of(float3 v) { return unit_or(v, splat3(0.0f)); }
INLINE float component(float3 v, uint axis) { return axis == 0 ? v.x : (axis == 1 ? v.y : v.z); }

/// A pattern's place in 1 to 4 dimensions: `w` alone, x and y, the vector, or both. The components beyond are 0.
INLINE float4 pattern_point(uint dimensions, float3 v, float w) {
    return make_float4(dimensions == 1 ? w : v.x, dimensions > 1 ? v.y : 0.0f, dimensions > 2 ? v.z : 0.0f,
                       dimensions > 3 ? w : 0.0f);
}

/// 1 in the first `dimensions` components, and 0 beyond.
INLINE float4 axes_of(uint dimensions) { return pattern_point(dimensions, splat3(1.0f), 1.0f); }

/// 1 in one component.
INLINE float4 unit_axis(uint axis) {
    return make_float4(axis == 0 ? 1.0f : 0.0f, axis == 1 ? 1.0f : 0.0f, axis == 2 ? 1.0f : 0.0f,
                       axis == 3 ? 1.0f : 0.0f);
}

NODES_END
