// Nodes that read a bitmap.
#pragma once

#include "shared/nodes/arithmetic.h"
#include "shared/nodes/point.h"

NODES_BEGIN

OUTLINE float4 graph_texel(const Node* node, float u, float v) { return read_texel(node, u, v); }

/// Its option is 0 for RGB, or 1 to 4 for one channel.
INLINE float3 node_texture(const Node* node) {
    const float4 texel = graph_texel(node, vector_operand(node, 0).x, vector_operand(node, 0).y);
    const uint part = option(node, 0);
    return part == 0 ? xyz_of(texel)
                     : splat3(part == 1   ? texel.x
                              : part == 2 ? texel.y
                              : part == 3 ? texel.z
                                          : texel.w);
}

/// With v rising from the bottom, as in Blender. The option "clip" makes it transparent beyond its edges.
INLINE float4 image_texel(const Node* node, float u, float v) {
    if (option(node, 2) && (u < 0.0f || u > 1.0f || v < 0.0f || v > 1.0f)) return make_float4(0.0f, 0.0f, 0.0f, 0.0f);
    return graph_texel(node, u, 1.0f - v);
}

/// How much each axis' image shows, for a normal whose absolute components add up to 1.
INLINE float3 box_weights(float3 n, float blend) {
    const float limit = 0.5f * (1.0f + blend);
    const bool x_over_y = n.x > limit * (n.x + n.y), y_over_z = n.y > limit * (n.y + n.z);
    const bool z_over_x = n.z > limit * (n.z + n.x);
    if (x_over_y && n.x > limit * (n.x + n.z)) return make_float3(1.0f, 0.0f, 0.0f);
    if (y_over_z && n.y > limit * (n.y + n.x)) return make_float3(0.0f, 1.0f, 0.0f);
    if (z_over_x && n.z > limit * (n.z + n.y)) return make_float3(0.0f, 0.0f, 1.0f);
    if (!(blend > 0.0f)) return make_float3(1.0f, 0.0f, 0.0f);

    // Along an edge two images blend, and at a corner all three.
    const float low = 1.0f - limit;
    if (n.z < low * (n.x + n.y)) {
        const float x = saturate((n.x / (n.x + n.y) - low) / blend);
        return make_float3(x, 1.0f - x, 0.0f);
    }
    if (n.x < low * (n.y + n.z)) {
        const float y = saturate((n.y / (n.y + n.z) - low) / blend);
        return make_float3(0.0f, y, 1.0f - y);
    }
    if (n.y < low * (n.x + n.z)) {
        const float x = saturate((n.x / (n.x + n.z) - low) / blend);
        return make_float3(x, 0.0f, 1.0f - x);
    }
    return (n * (2.0f - limit) - low) / blend;
}

INLINE float4 box_texel(const Node* node, float3 p) {
    const float3 normal = normal_to_object(node->point, facing_normal(node->point)), size = fabs(normal);
    const float3 weights = box_weights(size / (size.x + size.y + size.z), number_operand(node, 1));
    float4 sum = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
    // Each side is turned so that it is not mirrored from outside.
    if (weights.x > 0.0f) sum += weights.x * image_texel(node, normal.x < 0.0f ? 1.0f - p.y : p.y, p.z);
    if (weights.y > 0.0f) sum += weights.y * image_texel(node, normal.y > 0.0f ? 1.0f - p.x : p.x, p.z);
    if (weights.z > 0.0f) sum += weights.z * image_texel(node, normal.z > 0.0f ? 1.0f - p.y : p.y, p.x);
    return sum;
}

OUTLINE float3 node_image_texture(const Node* node) {
    const uint projection = option(node, 1);
    float3 p = vector_operand(node, 0);
    if (projection >= 2) {
        // A sphere or a tube about the Z axis of the unit cube.
        const float3 centred = p * 2.0f - 1.0f;
        const bool is_on_axis = centred.x == 0.0f && centred.y == 0.0f;
        const float u = is_on_axis ? 0.0f : 0.5f - 0.5f * INV_PI * graph_atan2(centred.x, centred.y);
        const float v = projection == 2 ? 1.0f - INV_PI * graph_acos(unit_or(centred, splat3(-1.0f)).z) : p.z;
        p = make_float3(u, v, 0.0f);
    }
    const float4 texel = projection == 1 ? box_texel(node, p) : image_texel(node, p.x, p.y);
    return option(node, 0) == 0 ? xyz_of(texel) : splat3(texel.w);
}

/// Its direction has Z up. The image is equirectangular with +X in the centre, or a mirror ball seen from -Y.
INLINE float3 node_environment_texture(const Node* node) {
    const float3 d = unit_or(vector_operand(node, 0), make_float3(1.0f, 0.0f, 0.0f));
    if (option(node, 0) == 0)
        return xyz_of(graph_texel(node, 0.5f - 0.5f * INV_PI * graph_atan2(d.y, d.x), INV_PI * graph_acos(d.z)));
    const float3 normal = unit_or(make_float3(d.x, d.y - 1.0f, d.z), splat3(0.0f));
    return xyz_of(graph_texel(node, 0.5f + 0.5f * normal.x, 0.5f - 0.5f * normal.z));
}

NODES_END
