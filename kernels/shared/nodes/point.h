// Nodes that read the point and the ray.
#pragma once

#include "shared/nodes/node.h"
#include "shared/ray_kind.h"

NODES_BEGIN

/// From the point to where a bump has moved it, in world space.
INLINE float3 world_shift(const Node* node, float3 shift) {
    return node->point->basis.x * shift.x + node->point->basis.y * shift.y;
}

INLINE float3 world_position(const Node* node) { return node->point->position + world_shift(node, point_shift(node)); }

INLINE float3 shifted_object_position(const Node* node, float3 shift) {
    return node->point->object_position + to_local(node->point->to_object, world_shift(node, shift));
}

INLINE float3 object_position(const Node* node) { return shifted_object_position(node, point_shift(node)); }

/// With (0, 0) at the top left of a texture.
INLINE float3 point_uv(const Node* node, uint set) {
    const GraphPoint* point = node->point;
    const float3 shift = attribute_shift(node);
    const float4 both = point->uv + point->uv_dx * shift.x + point->uv_dy * shift.y;
    return set == 0 ? make_float3(both.x, both.y, 0.0f) : make_float3(both.z, both.w, 0.0f);
}

/// The columns of the inverse of a matrix with these rows.
INLINE Basis inverse_columns(Basis rows) {
    const float3 x = cross(rows.y, rows.z);
    const float scale = 1.0f / dot(rows.x, x);
    const Basis columns = {x * scale, cross(rows.z, rows.x) * scale, cross(rows.x, rows.y) * scale};
    return columns;
}

INLINE float3 normal_to_object(const GraphPoint* point, float3 normal) {
    return unit_or(to_local(inverse_columns(point->to_object), normal), normal);
}

/// The shading normal, on the side that the ray comes from.
INLINE float3 facing_normal(const GraphPoint* point) { return point->basis.z * point->side; }

INLINE float3 node_uv(const Node* node) { return point_uv(node, option(node, 0)); }

INLINE float3 node_position(const Node* node) {
    return option(node, 0) == 0 ? object_position(node) : world_position(node);
}

INLINE float3 node_normal(const Node* node) {
    const float3 normal = node->point->basis.z;
    return option(node, 0) == 0 ? normal : normal_to_object(node->point, normal);
}

INLINE float3 node_random(const Node* node) { return splat3(node->point->random); }

/// The two directions in which a `bump_map` steps, in tangent space. They are those of Cycles, since they decide on
/// which side of a sharp edge a wide step puts the slope: across (1, 1, 1) of a world with Z up, and across that.
INLINE float3 bump_axis(const GraphPoint* point, bool is_second) {
    const float3 normal = point->geometric_normal * point->side;
    const float3 first = unit_or(cross(make_float3(1.0f, 1.0f, -1.0f), normal), point->basis.x);
    const float3 axis = is_second ? cross(normal, first) : first;
    return make_float3(dot(axis, point->basis.x), dot(axis, point->basis.y), 1.0f);
}

INLINE float3 node_geometry(const Node* node) {
    const GraphPoint* point = node->point;
    switch (option(node, 0)) {
    case 0: return world_position(node);
    case 1: return facing_normal(point);
    case 2: return point->geometric_normal * point->side;
    case 3: return point->basis.x;
    case 4: return point->incoming;
    case 5: return splat3(point->side < 0.0f ? 1.0f : 0.0f);
    default: return bump_axis(point, option(node, 0) != GEOMETRY_BUMP_AXES);
    }
}

/// Its outputs are the bits of a ray's kind, in their order, and then the ray's length and its depth.
INLINE float3 node_light_path(const Node* node) {
    const uint bit = 1u << option(node, 0);
    if (bit <= RAY_KINDS) return splat3(node->point->ray_kind & bit ? 1.0f : 0.0f);
    return splat3(bit == RAY_KINDS + 1 ? node->point->ray_length : (float)node->point->ray_depth);
}

NODES_END
