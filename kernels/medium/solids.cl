// Which solids a path is in. Schmidt and Budge 2002, "Simple Nested Dielectrics in Ray Traced Images".
#pragma once

#include "scene.cl"

/// Up to four solids of 16 bits each, the one entered last in the lowest. A fifth pushes out the oldest.
typedef ulong SolidStack;

INLINE __global const SolidRecord* solid_at(const Scene* scene, uint solid) {
    return ARENA(SolidRecord, scene->materials, scene->layout->materials.solids) + solid;
}

/// At equal priority smoke gives way, so that its boundary does not cut through a glass that stands half within it.
INLINE int solid_rank(__global const SolidRecord* solid) {
    return 2 * solid->priority - (!solid->has_surface && max3(solid->extinction.xyz) > 0.0f);
}

/// The solid that fills the space: that of highest rank, and among equals the one entered last.
INLINE uint filling_solid(const Scene* scene, SolidStack stack) {
    uint best = stack & MAX_SOLIDS;
#pragma unroll 1
    for (stack >>= 16; stack != 0; stack >>= 16) {
        const uint other = stack & MAX_SOLIDS;
        if (solid_rank(solid_at(scene, other)) > solid_rank(solid_at(scene, best))) best = other;
    }
    return best;
}

INLINE SolidStack without_solid(SolidStack stack, uint solid) {
#pragma unroll 1
    for (uint shift = 0; shift < 64; shift += 16) {
        if ((stack >> shift & MAX_SOLIDS) == solid)
            return (stack & ((1ul << shift) - 1)) | stack >> shift >> 16 << shift;
    }
    return stack;
}

typedef struct {
    /// The solids on the far side.
    SolidStack beyond;
    /// What fills the space just outside this solid.
    uint outer;
    /// False where the same solid fills both sides, so that there is no interface.
    bool is_real;
} Boundary;

INLINE Boundary cross_boundary(const Scene* scene, SolidStack stack, uint solid, bool entering) {
    const SolidStack outside = entering ? stack : without_solid(stack, solid);
    // A path leaves a solid that it never entered where the mesh is open.
    const SolidStack inside = entering || outside == stack ? stack << 16 | solid : stack;
    const uint outer = filling_solid(scene, outside);
    const Boundary boundary = {entering ? inside : outside, outer, filling_solid(scene, inside) != outer};
    return boundary;
}

/// A solid of index 1 has no surface in air, but has one in glass or water.
INLINE bool is_bubble(const Scene* scene, const Boundary* boundary) {
    return boundary->is_real && solid_at(scene, boundary->outer)->ior != 1.0f;
}
