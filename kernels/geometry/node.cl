// A ray against the four boxes of a BvhNode.
#pragma once

#include "geometry/blocks.cl"
#include "shared/special_leaves.h"

/// A box is entered even when it seems this much beyond the nearest hit. With a few ulp only, rounding lets two trees
/// disagree over coplanar faces.
#define BOX_SLACK 1.0001f

/// BVH_GRID_START plus each byte.
INLINE float4 grid_lines(uint bytes) {
    const uint start = as_uint((float)BVH_GRID_START);
#ifdef ANGARA_NVIDIA
    uint x, y, z, w;
    __asm__("prmt.b32 %0, %1, %2, 0x7404;" : "=r"(x) : "r"(bytes), "r"(start));
    __asm__("prmt.b32 %0, %1, %2, 0x7414;" : "=r"(y) : "r"(bytes), "r"(start));
    __asm__("prmt.b32 %0, %1, %2, 0x7424;" : "=r"(z) : "r"(bytes), "r"(start));
    __asm__("prmt.b32 %0, %1, %2, 0x7434;" : "=r"(w) : "r"(bytes), "r"(start));
    return as_float4((uint4)(x, y, z, w));
#else
    return as_float4(((uchar8)(as_uchar4(bytes), as_uchar4(start))).s4067416742674367);
#endif
}

/// Where a ray enters and leaves four slabs, as the bits of floats. Those that are not negative are ordered as their
/// floats are, and processors take the least or the greatest of integers faster.
typedef struct {
    int4 enter, leave;
} Slabs;

/// `axis` is a BvhAxis, and `inverse` that of the ray's direction.
INLINE Slabs cross_slabs(uint4 axis, float origin, float inverse) {
    const float4 step = as_float(axis.y) * inverse, start = (as_float(axis.x) - origin) * inverse;
    const bool falls = inverse < 0.0f;
    const Slabs slabs = {as_int4(approx_mad(grid_lines(falls ? axis.w : axis.z), step, start)),
                         as_int4(approx_mad(grid_lines(falls ? axis.z : axis.w), step, start))};
    return slabs;
}

/// Where the ray enters each box, or INFINITY.
INLINE float4 enter_boxes(const Block* node, float3 origin, float3 inverse, float far) {
    const Slabs x = cross_slabs(node->x, origin.x, inverse.x);
    const Slabs y = cross_slabs(node->y, origin.y, inverse.y);
    const Slabs z = cross_slabs(node->z, origin.z, inverse.z);
    const float4 enter = as_float4(max(max(max(x.enter, y.enter), z.enter), 0));
    const float4 leave = as_float4(min(min(min(x.leave, y.leave), z.leave), as_int(far)));
    const int4 exists = (int4)(-1, -1, node->rest.zw != BVH_NOTHING);
    return (enter <= leave * BOX_SLACK) & exists ? enter : (float4)(INFINITY);
}

#ifdef CURVES
/// Makes an axis of an oriented node an ordinary one. Returns the ray's origin along it, and its direction's inverse.
INLINE float2 orient_axis(uint4* axis, float3 origin, float3 direction) {
    const float3 normal = grid_lines(axis->y).xyz - (float)(BVH_GRID_START + ORIENTED_ZERO);
    axis->y = (axis->y >> 1 & 0x3f800000u) + (ORIENTED_BIAS << 23);
    const float speed = dot(normal, direction);
    return (float2)(dot(normal, origin), approx_recip(copysign(fmax(fabs(speed), 1e-20f), speed)));
}
#endif

typedef struct {
    uint reference;
    /// As from `enter_boxes`.
    float enter;
} Child;

INLINE bool is_entered(Child child) { return child.enter < INFINITY; }

INLINE void put_nearer_first(Child* first, Child* second) {
    const Child a = *first, b = *second;
    const bool swap = b.enter < a.enter;
    first->reference = swap ? b.reference : a.reference, first->enter = swap ? b.enter : a.enter;
    second->reference = swap ? a.reference : b.reference, second->enter = swap ? a.enter : b.enter;
}
