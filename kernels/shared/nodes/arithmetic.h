// Nodes that compute on each component of their operands, whatever the type. Where a result is undefined, it is 0.
#pragma once

#include "shared/nodes/node.h"

NODES_BEGIN

INLINE float graph_divide(float a, float b) { return fabs(b) < 1e-30f ? 0.0f : a / b; }
OUTLINE float graph_power(float a, float b) { return a == 0.0f && b < 0.0f ? 0.0f : pow(a, b); }

/// With the sign of `b`, so that a pattern repeats through 0.
OUTLINE float graph_modulo(float a, float b) {
    if (fabs(b) < 1e-30f) return 0.0f;
    const float rest = fmod(a, b);
    return rest != 0.0f && (rest < 0.0f) != (b < 0.0f) ? rest + b : rest;
}

/// Into the range where the hardware's sine is accurate. 2 pi is split in two floats, which keeps large angles exact.
INLINE float reduce_angle(float a) {
    const float turns = rint(a * (0.5f * INV_PI));
    return clamp(fma(turns, 1.74845560e-7f, fma(turns, -6.28318548f, a)), -4.0f, 4.0f);
}

OUTLINE float graph_sin(float a) { return approx_sin(reduce_angle(a)); }
OUTLINE float graph_cos(float a) { return approx_cos(reduce_angle(a)); }
INLINE float graph_tan(float a) { return graph_divide(graph_sin(a), graph_cos(a)); }
OUTLINE float graph_asin(float a) { return asin(clamp(a, -1.0f, 1.0f)); }
OUTLINE float graph_acos(float a) { return acos(clamp(a, -1.0f, 1.0f)); }
OUTLINE float graph_atan(float a) { return atan(a); }
OUTLINE float graph_atan2(float y, float x) { return atan2(y, x); }

/// Exact at both ends.
INLINE float3 graph_lerp(float3 a, float3 b, float3 t) { return a * (1.0f - t) + b * t; }

#define A vector_operand(node, 0)
#define B vector_operand(node, 1)

INLINE float3 node_constant(const Node* node) { return A; }
INLINE float3 node_add(const Node* node) { return A + B; }
INLINE float3 node_subtract(const Node* node) { return A - B; }
INLINE float3 node_multiply(const Node* node) { return A * B; }
INLINE float3 node_divide(const Node* node) { return EACH_PAIR(graph_divide, A, B); }
INLINE float3 node_power(const Node* node) { return EACH_PAIR(graph_power, A, B); }
INLINE float3 node_modulo(const Node* node) { return EACH_PAIR(graph_modulo, A, B); }
INLINE float3 node_min(const Node* node) { return fmin(A, B); }
INLINE float3 node_max(const Node* node) { return fmax(A, B); }
INLINE float3 node_abs(const Node* node) { return fabs(A); }
INLINE float3 node_floor(const Node* node) { return floor(A); }

INLINE float3 node_sin(const Node* node) { return EACH(graph_sin, A); }
INLINE float3 node_cos(const Node* node) { return EACH(graph_cos, A); }
INLINE float3 node_tan(const Node* node) { return EACH(graph_tan, A); }
INLINE float3 node_asin(const Node* node) { return EACH(graph_asin, A); }
INLINE float3 node_acos(const Node* node) { return EACH(graph_acos, A); }
INLINE float3 node_atan(const Node* node) { return EACH(graph_atan, A); }

INLINE float3 node_dot(const Node* node) { return splat3(dot(A, B)); }
INLINE float3 node_cross(const Node* node) { return cross(A, B); }
INLINE float3 node_length(const Node* node) { return splat3(sqrt(dot(A, A))); }
INLINE float3 node_normalize(const Node* node) { return unit_or(A, splat3(0.0f)); }

INLINE float3 node_lerp(const Node* node) { return graph_lerp(A, B, vector_operand(node, 2)); }

INLINE float3 node_select(const Node* node) {
    const float3 t = vector_operand(node, 2), threshold = vector_operand(node, 3);
    return make_float3(t.x > threshold.x ? B.x : A.x, t.y > threshold.y ? B.y : A.y, t.z > threshold.z ? B.z : A.z);
}

INLINE float3 node_remap(const Node* node) {
    const float3 from_low = B, along = A - from_low, span = vector_operand(node, 2) - from_low;
    const float3 t = limit_value(EACH_PAIR(graph_divide, along, span));
    return graph_lerp(vector_operand(node, 3), vector_operand(node, 4), t);
}

INLINE float shuffled(const Node* node, uint component) {
    const uint source = option(node, component);
    const float3 v = source < 3 ? A : B;
    return source == 0 || source == 3 ? v.x : source == 1 || source == 4 ? v.y : v.z;
}

INLINE float3 node_shuffle(const Node* node) {
    return make_float3(shuffled(node, 0), shuffled(node, 1), shuffled(node, 2));
}

INLINE float3 node_matrix_multiply(const Node* node) {
    const float4 v = make_float4(A.x, A.y, A.z, 1.0f);
    return make_float3(dot(node->rows[0], v), dot(node->rows[1], v), dot(node->rows[2], v));
}

#undef A
#undef B

NODES_END
