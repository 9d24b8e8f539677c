// Blender's Math and Vector Math, and its nodes that mix, map and clamp values.
#pragma once

#include "shared/nodes/functions.h"

NODES_BEGIN

/// Both nodes have these, Vector Math for each component.
enum {
    MATH_ADD,
    MATH_SUBTRACT,
    MATH_MULTIPLY,
    MATH_MULTIPLY_ADD,
    MATH_DIVIDE,
    MATH_POWER,
    MATH_ABSOLUTE,
    MATH_SIGN,
    MATH_MINIMUM,
    MATH_MAXIMUM,
    MATH_FLOOR,
    MATH_CEIL,
    MATH_FRACTION,
    MATH_MODULO,
    MATH_WRAP,
    MATH_SNAP,
    MATH_SINE,
    MATH_COSINE,
    MATH_TANGENT,
    MATH_SHARED_COUNT
};

enum {
    MATH_LOGARITHM = MATH_SHARED_COUNT,
    MATH_SQRT,
    MATH_INVERSE_SQRT,
    MATH_EXPONENT,
    MATH_LESS_THAN,
    MATH_GREATER_THAN,
    MATH_COMPARE,
    MATH_SMOOTH_MIN,
    MATH_SMOOTH_MAX,
    MATH_ROUND,
    MATH_TRUNC,
    MATH_FLOORED_MODULO,
    MATH_PINGPONG,
    MATH_ARCSINE,
    MATH_ARCCOSINE,
    MATH_ARCTANGENT,
    MATH_ARCTAN2,
    MATH_SINH,
    MATH_COSH,
    MATH_TANH,
    MATH_RADIANS,
    MATH_DEGREES
};

enum {
    VECTOR_CROSS_PRODUCT = MATH_SHARED_COUNT,
    VECTOR_PROJECT,
    VECTOR_REFLECT,
    VECTOR_REFRACT,
    VECTOR_FACEFORWARD,
    VECTOR_SCALE,
    VECTOR_NORMALIZE,
    VECTOR_DOT_PRODUCT,
    VECTOR_DISTANCE,
    VECTOR_LENGTH
};

/// How far a cubic smooth minimum of this `width` lies below the true one.
INLINE float smooth_dip(float a, float b, float width) {
    const float overlap = graph_divide(fmax(width - fabs(a - b), 0.0f), width);
    return overlap * overlap * overlap * width * (1.0f / 6.0f);
}

INLINE float hyperbolic(uint operation, float a) {
    // Beyond 44 each is 1, or past the greatest value of a node.
    const float rise = 0.5f * graph_exp(bounded(a, -44.0f, 44.0f)), fall = 0.25f / rise;
    // Near 0 the difference would lose its digits.
    const float odd = fabs(a) < 0.1f ? a + a * a * a * (1.0f / 6.0f) : rise - fall, even = rise + fall;
    return operation == MATH_SINH ? odd : (operation == MATH_COSH ? even : odd / even);
}

OUTLINE float scalar_math(uint operation, float a, float b, float c) {
    switch (operation) {
    case MATH_ADD: return a + b;
    case MATH_SUBTRACT: return a - b;
    case MATH_MULTIPLY: return a * b;
    case MATH_MULTIPLY_ADD: return a * b + c;
    case MATH_DIVIDE: return graph_divide(a, b);
    case MATH_POWER: return limit_number(graph_power(a, b));
    case MATH_ABSOLUTE: return fabs(a);
    case MATH_SIGN: return a > 0.0f ? 1.0f : (a < 0.0f ? -1.0f : 0.0f);
    case MATH_MINIMUM: return fmin(a, b);
    case MATH_MAXIMUM: return fmax(a, b);
    case MATH_FLOOR: return floor(a);
    case MATH_CEIL: return ceil(a);
    case MATH_FRACTION: return fraction(a);
    case MATH_MODULO: return remainder_of(a, b);
    case MATH_WRAP: return b != c ? a - (b - c) * whole_quotient(a - c, b - c) : c;
    case MATH_SNAP: return whole_quotient(a, b) * b;
    case MATH_SINE: return graph_sin(a);
    case MATH_COSINE: return graph_cos(a);
    case MATH_TANGENT: return graph_tan(a);
    case MATH_LOGARITHM: return a > 0.0f && b > 0.0f ? graph_divide(log(a), log(b)) : 0.0f;
    case MATH_SQRT: return sqrt(fmax(a, 0.0f));
    case MATH_INVERSE_SQRT: return a > 0.0f ? 1.0f / sqrt(a) : 0.0f;
    case MATH_EXPONENT: return graph_exp(a);
    case MATH_LESS_THAN: return a < b ? 1.0f : 0.0f;
    case MATH_GREATER_THAN: return a > b ? 1.0f : 0.0f;
    case MATH_COMPARE: return fabs(a - b) <= fmax(c, 0x1p-23f) ? 1.0f : 0.0f;
    case MATH_SMOOTH_MIN: return fmin(a, b) - smooth_dip(a, b, c);
    case MATH_SMOOTH_MAX: return fmax(a, b) + smooth_dip(a, b, c);
    case MATH_ROUND: return floor(a + 0.5f);
    case MATH_TRUNC: return trunc(a);
    case MATH_FLOORED_MODULO: return b != 0.0f ? a - whole_quotient(a, b) * b : 0.0f;
    case MATH_PINGPONG: return b != 0.0f ? fabs(2.0f * b * fraction((a - b) / (2.0f * b)) - b) : 0.0f;
    case MATH_RADIANS: return a * (FULL_TURN / 360.0f);
    case MATH_DEGREES: return a * (360.0f / FULL_TURN);
    case MATH_ARCSINE: return graph_asin(a);
    case MATH_ARCCOSINE: return graph_acos(a);
    case MATH_ARCTANGENT: return graph_atan(a);
    case MATH_ARCTAN2: return angle_of(b, a);
    default: return hyperbolic(operation, a);
    }
}

/// Operands: a, b, c. Options: operation, clamp.
INLINE float3 node_math(const Node* node) {
    const float result =
        scalar_math(option(node, 0), number_operand(node, 0), number_operand(node, 1), number_operand(node, 2));
    return splat3(option(node, 1) != 0 ? bounded(result, 0.0f, 1.0f) : result);
}

/// Of the direction `a` at a surface with the unit normal `n`; 0 where all of it is reflected.
INLINE float3 refraction(float3 a, float3 n, float eta) {
    const float along = dot(a, n), cosine2 = 1.0f - eta * eta * (1.0f - along * along);
    return cosine2 >= 0.0f ? a * eta - n * (eta * along + sqrt(cosine2)) : splat3(0.0f);
}

/// Operands: a, b, c, scale. Options: operation.
INLINE float3 node_vector_math(const Node* node) {
    const float3 a = vector_operand(node, 0), b = vector_operand(node, 1), c = vector_operand(node, 2);
    const uint operation = option(node, 0);
    switch (operation) {
    case MATH_ADD: return a + b;
    case MATH_SUBTRACT: return a - b;
    case MATH_MULTIPLY: return a * b;
    case MATH_MULTIPLY_ADD: return a * b + c;
    case VECTOR_CROSS_PRODUCT: return cross(a, b);
    case VECTOR_PROJECT: return b * graph_divide(dot(a, b), dot(b, b));
    case VECTOR_REFLECT: return a - b * (2.0f * graph_divide(dot(a, b), dot(b, b)));
    case VECTOR_REFRACT: return refraction(a, direction_of(b), number_operand(node, 3));
    case VECTOR_FACEFORWARD: return a * (dot(b, c) < 0.0f ? 1.0f : -1.0f);
    case VECTOR_SCALE: return a * number_operand(node, 3);
    case VECTOR_NORMALIZE: return direction_of(a);
    case VECTOR_DOT_PRODUCT: return splat3(dot(a, b));
    case VECTOR_DISTANCE: return splat3(sqrt(dot(a - b, a - b)));
    case VECTOR_LENGTH: return splat3(sqrt(dot(a, a)));
    default:
        return make_float3(scalar_math(operation, a.x, b.x, c.x), scalar_math(operation, a.y, b.y, c.y),
                           scalar_math(operation, a.z, b.z, c.z));
    }
}

/// Operands: factor, a, b. Options: clamp_factor.
INLINE float3 node_mix_vector(const Node* node) {
    const float3 t = vector_operand(node, 0);
    return graph_lerp(vector_operand(node, 1), vector_operand(node, 2), option(node, 0) != 0 ? EACH(saturate, t) : t);
}

INLINE float3 node_mix(const Node* node) { return splat3(node_mix_vector(node).x); }

enum { RANGE_LINEAR, RANGE_STEPPED, RANGE_SMOOTHSTEP, RANGE_SMOOTHERSTEP };

/// Operands: value, from_min, from_max, to_min, to_max, steps. Options: interpolation, clamp.
OUTLINE float map_component(const Node* node, uint axis, bool is_number) {
    const float from = component(vector_operand(node, 1), axis),
                width = component(vector_operand(node, 2), axis) - from;
    const float start = component(vector_operand(node, 3), axis), end = component(vector_operand(node, 4), axis);
    const float steps = component(vector_operand(node, 5), axis);
    const uint interpolation = option(node, 0);
    float t = graph_divide(component(vector_operand(node, 0), axis) - from, width);
    if (interpolation == RANGE_STEPPED) t = steps > 0.0f ? floor(t * (steps + 1.0f)) / steps : 0.0f;
    if (interpolation == RANGE_SMOOTHSTEP) t = ease(t);
    if (interpolation == RANGE_SMOOTHERSTEP) t = quintic_ease(bounded(t, 0.0f, 1.0f));
    // From an empty range, Cycles takes a number to 0 and a vector to the start.
    const float result = is_number && width == 0.0f ? 0.0f : start + t * (end - start);
    return option(node, 1) != 0 ? bounded(result, fmin(start, end), fmax(start, end)) : result;
}

INLINE float3 node_map_range(const Node* node) { return splat3(map_component(node, 0, true)); }

INLINE float3 node_map_range_vector(const Node* node) {
    return make_float3(map_component(node, 0, false), map_component(node, 1, false), map_component(node, 2, false));
}

/// Operands: value, min, max. Options: type (the limits as given, or in either order).
INLINE float3 node_clamp(const Node* node) {
    const float low = number_operand(node, 1), high = number_operand(node, 2);
    const bool swaps = option(node, 0) == 1 && low > high;
    return splat3(bounded(number_operand(node, 0), swaps ? high : low, swaps ? low : high));
}

NODES_END
