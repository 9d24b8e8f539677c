// Blender's nodes that move, turn and take apart vectors. Angles are in radians.
#pragma once

#include "shared/nodes/functions.h"

NODES_BEGIN

/// About a unit axis, by Rodrigues's formula.
OUTLINE float3 turn_about(float3 v, float3 axis, float angle) {
    const float3 along = axis * dot(axis, v);
    return along + (v - along) * graph_cos(angle) + cross(axis, v) * graph_sin(angle);
}

/// About X, then Y, then Z; or the inverse of that.
OUTLINE float3 turn_by_euler(float3 v, float3 angles, bool inverse) {
    NO_UNROLL
    for (uint i = 0; i < 3; ++i) {
        const uint axis = inverse ? 2 - i : i;
        const float angle = component(angles, axis);
        if (angle != 0.0f) v = turn_about(v, xyz_of(unit_axis(axis)), inverse ? -angle : angle);
    }
    return v;
}

INLINE float3 unscaled(float3 v, float3 scale) { return EACH_PAIR(graph_divide, v, scale); }

enum { MAPPING_POINT, MAPPING_TEXTURE, MAPPING_VECTOR, MAPPING_NORMAL };

/// Operands: vector, location, rotation, scale. Options: type.
INLINE float3 node_mapping(const Node* node) {
    const float3 v = vector_operand(node, 0), location = vector_operand(node, 1);
    const float3 angles = vector_operand(node, 2), scale = vector_operand(node, 3);
    const uint type = option(node, 0);
    if (type == MAPPING_TEXTURE) return unscaled(turn_by_euler(v - location, angles, true), scale);
    if (type == MAPPING_NORMAL) return direction_of(turn_by_euler(unscaled(v, scale), angles, false));
    const float3 turned = turn_by_euler(v * scale, angles, false);
    return type == MAPPING_POINT ? turned + location : turned;
}

enum { ROTATE_AXIS_ANGLE, ROTATE_X, ROTATE_Y, ROTATE_Z, ROTATE_EULER };

/// Operands: vector, center, axis, angle, rotation. Options: type, invert.
INLINE float3 node_vector_rotate(const Node* node) {
    const float3 center = vector_operand(node, 1), v = vector_operand(node, 0) - center;
    const uint type = option(node, 0);
    const bool inverse = option(node, 1) != 0;
    if (type == ROTATE_EULER) return center + turn_by_euler(v, vector_operand(node, 4), inverse);
    const float3 axis =
        type == ROTATE_AXIS_ANGLE ? direction_of(vector_operand(node, 2)) : xyz_of(unit_axis(type - ROTATE_X));
    if (dot(axis, axis) == 0.0f) return vector_operand(node, 0);
    return center + turn_about(v, axis, inverse ? -number_operand(node, 3) : number_operand(node, 3));
}

/// Operands: vector. Options: output (the axis).
INLINE float3 node_separate_xyz(const Node* node) {
    return splat3(component(vector_operand(node, 0), option(node, 0)));
}

/// Operands: x, y, z.
INLINE float3 node_combine_xyz(const Node* node) {
    return make_float3(number_operand(node, 0), number_operand(node, 1), number_operand(node, 2));
}

NODES_END
