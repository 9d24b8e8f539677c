// Nodes that make a normal, or weigh the angle to one.
#pragma once

#include "shared/nodes/arithmetic.h"
#include "shared/nodes/point.h"

NODES_BEGIN

/// In tangent space.
INLINE float3 node_bump(const Node* node) {
    const float step = number_operand(node, 2), rate = fabs(step) < 1e-18f ? 0.0f : 1.0f / step;
    const float3 slope = height_rise(node) * number_operand(node, 1) * rate;
    return unit_or(limit_value(make_float3(-slope.x, -slope.y, 1.0f)), make_float3(0.0f, 0.0f, 1.0f));
}

/// From world space, on the ray's side, to the front's tangent space.
INLINE float3 node_tangent_normal(const Node* node) {
    return to_local(node->point->basis, vector_operand(node, 0) * node->point->side);
}

// Mikkelsen 2010, "Bump Mapping Unparametrized Surfaces on the GPU".
INLINE float3 node_bump_map(const Node* node) {
    const float strength = fmax(number_operand(node, 1), 0.0f);
    const float distance = option(node, 0) ? -number_operand(node, 2) : number_operand(node, 2);
    const float3 normal = vector_operand(node, 3), rise = height_rise(node);
    const float3 x = world_shift(node, bump_axis(node->point, false)),
                 y = world_shift(node, bump_axis(node->point, true));
    const float3 across_x = cross(y, normal), across_y = cross(normal, x);
    const float3 gradient = across_x * rise.x + across_y * rise.y;
    const float rate = graph_divide(distance, dot(x, across_x) * number_operand(node, 4));
    const float3 bumped = unit_or(normal - limit_value(gradient * rate), normal);
    return unit_or(graph_lerp(normal, bumped, splat3(strength)), normal);
}

/// The shading frame in object space, where Cycles applies a normal map, so that it stretches with the object.
INLINE Basis basis_in_object(const GraphPoint* point) {
    const float3 tangent = unit_or(to_local(point->to_object, point->basis.x), point->basis.x);
    const float3 normal = normal_to_object(point, point->basis.z), across = cross(normal, tangent);
    const float handedness = copysign(1.0f, dot(across, to_local(point->to_object, point->basis.y)));
    const Basis basis = {tangent, across * handedness, normal};
    return basis;
}

INLINE float3 node_normal_map(const Node* node) {
    const GraphPoint* point = node->point;
    const float3 given = vector_operand(node, 0) * 2.0f - 1.0f, own = facing_normal(point);
    const float strength = number_operand(node, 1);
    const uint space = option(node, 0);
    if (space == 0) {
        const float3 leaning =
            make_float3(given.x * strength, given.y * strength, mix(1.0f, given.z, saturate(strength)));
        const float3 in_object = to_world(basis_in_object(point), leaning);
        return unit_or(to_world(point->to_object, in_object) * point->side, own);
    }
    const float3 normal = unit_or((space == 1 ? to_world(point->to_object, given) : given) * point->side, own);
    return unit_or(graph_lerp(own, normal, splat3(fmax(strength, 0.0f))), own);
}

/// Of unpolarised light. `eta` is the far side's index over the near side's.
INLINE float graph_fresnel(float cosine, float eta) {
    const float c = fabs(cosine), g2 = sqr(eta) - 1.0f + sqr(c);
    if (!(g2 > 0.0f)) return 1.0f;
    const float g = sqrt(g2);
    return 0.5f * sqr((g - c) / (g + c)) * (1.0f + sqr((c * (g + c) - 1.0f) / (c * (g - c) + 1.0f)));
}

INLINE float3 node_fresnel(const Node* node) {
    const float ior = fmax(number_operand(node, 0), 1e-5f);
    const float cosine = dot(node->point->incoming, vector_operand(node, 1));
    return splat3(graph_fresnel(cosine, node->point->side < 0.0f ? 1.0f / ior : ior));
}

INLINE float3 node_layer_weight(const Node* node) {
    const float blend = number_operand(node, 0), cosine = dot(node->point->incoming, vector_operand(node, 1));
    if (option(node, 0) == 0) {
        const float inverse_ior = fmax(1.0f - blend, 1e-5f);
        return splat3(graph_fresnel(cosine, node->point->side < 0.0f ? inverse_ior : 1.0f / inverse_ior));
    }
    const float bias = clamp(blend, 0.0f, 1.0f - 1e-5f);
    return splat3(1.0f - graph_power(fabs(cosine), bias < 0.5f ? 2.0f * bias : 0.5f / (1.0f - bias)));
}

NODES_END
