// The triangles in the BVH's leaves. A hit names one by twice the block of its pair, plus 1 for the second.
#pragma once

#include "geometry/affine.cl"
#include "geometry/blocks.cl"
#include "shared/special_leaves.h"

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

#ifdef MOTION_BLUR

/// The steps between a leaf's keys; 0 where it keeps its shape.
INLINE uint leaf_steps(uint flags) { return flags & PAIR_SPECIAL ? (flags & LEAF_FLAGS) >> LEAF_STEPS : 0; }

/// It gives a vertex the same bits in every leaf, and one that stands still its own.
INLINE float4 between_keys(float4 before, float4 after, float share) {
    return fma(after - before, (float4)(share), before);
}

/// Moves the corners of the pair at `block`, which has keys, to the scene's time. `axis` is as for `block_reader`.
INLINE void follow_keys(const Scene* scene, uint block, uint axis, Block* pair) {
    float share;
    const uint key = block + 1 + key_before(leaf_steps(pair->rest.w), scene->time, &share);
    const BlockReader reader = block_reader(buffer_with(scene, key), axis);
    const Block before = read_block(&reader, key), after = read_block(&reader, key + 1);
    pair->x = as_uint4(between_keys(as_float4(before.x), as_float4(after.x), share));
    pair->y = as_uint4(between_keys(as_float4(before.y), as_float4(after.y), share));
    pair->z = as_uint4(between_keys(as_float4(before.z), as_float4(after.z), share));
}

#endif

typedef struct {
    float3 a, b, c;
    /// As in TrianglePair.
    uint number, part;
} LeafTriangle;

INLINE LeafTriangle leaf_triangle(const Scene* scene, uint leaf) {
    __global const uint4* words = geometry_block(scene, leaf >> 1);
    Block pair = {words[0], words[1], words[2], words[3]};
    const uint4 labels = pair.rest;
#ifdef MOTION_BLUR
    if (labels.w & PAIR_SPECIAL) follow_keys(scene, leaf >> 1, 2, &pair);
#endif
    const bool second = leaf & 1;
    const float3 x = in_vertex_order(pair_corners(as_float4(pair.x), second), labels.w, second);
    const float3 y = in_vertex_order(pair_corners(as_float4(pair.y), second), labels.w, second);
    const float3 z = in_vertex_order(pair_corners(as_float4(pair.z), second), labels.w, second);
    const LeafTriangle triangle = {(float3)(x.s0, y.s0, z.s0), (float3)(x.s1, y.s1, z.s1), (float3)(x.s2, y.s2, z.s2),
                                   second ? labels.y : labels.x, labels.z};
    return triangle;
}
