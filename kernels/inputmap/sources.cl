// Nodes that read the point or a texture.
#pragma once

#include "inputmap/node.cl"

INLINE float3 node_constant(NodeContext context) { return as_float4(*context.parameter).xyz; }

INLINE float3 node_uv(NodeContext context) {
    return (float3)(context.parameter->x != 0 ? context.point->uv1 : context.point->uv0, 0.0f);
}

INLINE float3 node_position(NodeContext context) {
    return select(context.point->object_position, context.point->position, (uint3)(context.parameter->x) != 0);
}

INLINE float3 node_normal(NodeContext context) { return context.point->basis.z; }

OUTLINE float4 graph_texel(const Scene* scene, __global const TextureRecord* texture, float2 uv) {
    return sample_texture(scene, texture, uv);
}

/// The parameter is 0 for RGB or 1 to 4 for one channel, and then a TextureRecord.
INLINE float3 node_texture(NodeContext context, float3 uv) {
    const float4 texel = graph_texel(context.scene, ARENA(TextureRecord, context.parameter, 1), uv.xy);
    const uint part = context.parameter->x;
    if (part == 0) return texel.xyz;
    return part == 1 ? texel.x : part == 2 ? texel.y : part == 3 ? texel.z : texel.w;
}

/// Where a bump node takes its height for the `tap`th time: at the point, then a step along tangent and bitangent.
INLINE GraphPoint bump_tap(const GraphPoint* point, uint tap, float step) {
    // Member by member: a copy of the whole struct would keep both in memory, in a form that Oclgrind cannot run.
    const Basis* basis = &point->basis;
    GraphPoint moved = {point->position,  point->object_position, {basis->x, basis->y, basis->z},
                        point->object_dx, point->object_dy,       point->uv0,
                        point->uv1,       point->uv0_gradient,    point->uv1_gradient};
    if (tap == 0) return moved;
    moved.position += (tap == 1 ? basis->x : basis->y) * step;
    moved.object_position += (tap == 1 ? point->object_dx : point->object_dy) * step;
    moved.uv0 += (tap == 1 ? point->uv0_gradient.xy : point->uv0_gradient.zw) * step;
    moved.uv1 += (tap == 1 ? point->uv1_gradient.xy : point->uv1_gradient.zw) * step;
    return moved;
}

/// `heights` holds the three taps.
INLINE float3 node_bump(float3 heights, float3 scale, float3 step) {
    const float rate = fabs(step.x) < 1e-18f ? 0.0f : 1.0f / step.x;
    return unit(limit_value((float3)((heights.x - heights.yz) * scale.x * rate, 1.0f)));
}
