// Nodes that read the point in the spaces of its object and of the camera, and what is stored with them.
#pragma once

#include "shared/nodes/arithmetic.h"
#include "shared/nodes/point.h"

NODES_BEGIN

/// A deforming mesh has them as an attribute, so that a pattern stays on it.
INLINE float3 generated_coordinates(const Node* node) {
    const float4 stored = read_attribute(node, attribute_shift(node));
    if (stored.w != 0.0f) return xyz_of(stored);
    const GraphObject object = read_object(node);
    return shifted_object_position(node, attribute_shift(node)) * object.generated_scale + object.generated_offset;
}

/// From (0, 0) at the picture's bottom left to (1, 1).
INLINE float3 window_coordinates(const GraphCamera* camera, float3 seen) {
    const float depth = camera->is_orthographic ? 1.0f : seen.z;
    return make_float3(graph_divide(seen.x, depth * camera->frame.x) - camera->frame.z + 0.5f,
                       graph_divide(seen.y, depth * camera->frame.y) - camera->frame.w + 0.5f, 0.0f);
}

OUTLINE float3 node_coordinates(const Node* node) {
    const GraphPoint* point = node->point;
    const float3 normal = facing_normal(point);
    const uint output = option(node, 0);
    if (output == 0) return generated_coordinates(node);
    if (output == 1) return object_position(node);
    if (output == 2) {
        const float3 uv = point_uv(node, option(node, 1));
        return make_float3(uv.x, 1.0f - uv.y, 0.0f);
    }
    if (output == 3) return normal_to_object(point, normal);
    if (output == 4) return normal * (2.0f * dot(normal, point->incoming)) - point->incoming;
    const GraphCamera camera = read_camera(node);
    const float3 seen = to_local(camera.axes, world_position(node) - camera.position);
    return output == 5 ? seen : window_coordinates(&camera, seen);
}

INLINE float3 node_attribute(const Node* node) {
    const float4 value = read_attribute(node, attribute_shift(node));
    const uint output = option(node, 0);
    return output < 2 ? xyz_of(value) : splat3(output == 2 ? (value.x + value.y + value.z) / 3.0f : value.w);
}

INLINE float3 node_object_info(const Node* node) {
    const GraphObject object = read_object(node);
    return option(node, 0) == 0 ? splat3(object.random) : object.location;
}

INLINE float3 node_camera_data(const Node* node) {
    const GraphCamera camera = read_camera(node);
    const float3 seen = to_local(camera.axes, world_position(node) - camera.position);
    const float distance = sqrt(dot(seen, seen));
    switch (option(node, 0)) {
    case 0: return splat3(distance);
    case 1: return splat3(seen.z);
    case 2: return unit_or(seen, splat3(0.0f));
    default: {
        // A tenth of a pixel in a picture 1,000 high, but well above the rounding of the position.
        const float footprint = 1e-4f * camera.frame.y * (camera.is_orthographic ? 1.0f : distance);
        return splat3(fmax(footprint, 1e-5f * max3(fabs(node->point->position))));
    }
    }
}

/// Between world space and that of the object (1) or the camera (2), for a point, a vector or a normal.
OUTLINE float3 change_space(const Node* node, float3 v, uint space, bool to_world_space) {
    if (space == 0) return v;
    const GraphPoint* point = node->point;
    const GraphCamera camera = read_camera(node);
    const Basis rows = space == 1 ? point->to_object : camera.axes;
    const float3 in_world = space == 1 ? point->position : camera.position;
    const float3 in_space = space == 1 ? point->object_position : splat3(0.0f);
    switch (option(node, 0)) {
    case 0:
        return to_world_space ? to_world(inverse_columns(rows), v - in_space) + in_world
                              : to_local(rows, v - in_world) + in_space;
    case 1: return to_world_space ? to_world(inverse_columns(rows), v) : to_local(rows, v);
    default: return unit_or(to_world_space ? to_world(rows, v) : to_local(inverse_columns(rows), v), splat3(0.0f));
    }
}

INLINE float3 node_vector_transform(const Node* node) {
    const uint from = option(node, 1), to = option(node, 2);
    if (from == to) return vector_operand(node, 0);
    return change_space(node, change_space(node, vector_operand(node, 0), from, true), to, false);
}

NODES_END
