// The triangles in the BVH's leaves. A hit names one by twice the block of its pair, plus 1 for the second.
#pragma once

#include "geometry/blocks.cl"

/// Of values at a pair's corners, those of one triangle.
INLINE float3 pair_corners(float4 values, bool second) { return second ? values.zwx : values.xyz; }

/// Puts those in the order of the triangle's vertices. `flags` are the pair's.
INLINE float3 in_vertex_order(float3 values, uint flags, bool second) {
    const uint turn = flags >> (second ? PAIR_TURNS + 2 : PAIR_TURNS);
    return turn & 1 ? values.yzx : turn & 2 ? values.zxy : values;
}

INLINE __global const TrianglePair* pair_of(const Scene* scene, uint leaf) {
    return (__global const TrianglePair*)geometry_block(scene, leaf >> 1);
}

INLINE uint triangle_number(const Scene* scene, uint leaf) { return pair_of(scene, leaf)->triangles[leaf & 1]; }

typedef struct {
    float3 a, b, c;
    /// As in TrianglePair.
    uint number, part;
} LeafTriangle;

INLINE LeafTriangle leaf_triangle(const Scene* scene, uint leaf) {
    __global const uint4* pair = geometry_block(scene, leaf >> 1);
    const uint4 labels = pair[3];
    const bool second = leaf & 1;
    const float3 x = in_vertex_order(pair_corners(as_float4(pair[0]), second), labels.w, second);
    const float3 y = in_vertex_order(pair_corners(as_float4(pair[1]), second), labels.w, second);
    const float3 z = in_vertex_order(pair_corners(as_float4(pair[2]), second), labels.w, second);
    const LeafTriangle triangle = {(float3)(x.s0, y.s0, z.s0), (float3)(x.s1, y.s1, z.s1), (float3)(x.s2, y.s2, z.s2),
                                   second ? labels.y : labels.x, labels.z};
    return triangle;
}
