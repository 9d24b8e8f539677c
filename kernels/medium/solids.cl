// Which solids a path is in. Schmidt and Budge 2002, "Simple Nested Dielectrics in Ray Traced Images".
#pragma once

#include "geometry/surface_point.cl"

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

/// Radiance grows with the square of this index.
INLINE float radiance_ior(const Scene* scene, SolidStack stack) {
    __global const SolidRecord* solid = solid_at(scene, filling_solid(scene, stack));
    return solid->refracts_alone ? 1.0f : solid->ior;
}

typedef struct {
    /// The solids on the far side.
    SolidStack beyond;
    /// What fills the space just outside this solid.
    uint outer;
    /// False where the same solid fills both sides, so that there is no interface.
    bool is_real;
    /// The solid has no thickness here: its faces lie back to back, and scatter as a thin sheet does.
    bool is_sheet;
} Boundary;

/// Crosses the surface of a point's solid, and that of another solid which lies flush with it.
INLINE Boundary cross_boundary(const Scene* scene, SolidStack stack, const SurfacePoint* point, bool entering) {
    const uint solid = point->material->solid, twin = contact_solid(point->contact);
    SolidStack others = stack;
    if (twin != NO_SOLID) {
        const bool same_side = point->contact & CONTACT_SAME_SIDE;
        const bool has_surface = solid_at(scene, solid)->has_surface;
        const bool is_outside = without_solid(stack, entering ? twin : solid) == stack;
        if (!same_side && is_outside && (twin == solid || (has_surface && solid_at(scene, twin)->has_surface))) {
            const Boundary sheet = {stack, filling_solid(scene, stack), has_surface, true};
            return sheet;
        }
        others = same_side == entering ? stack << 16 | twin : without_solid(stack, twin);
    }
    const SolidStack beyond = entering ? others << 16 | solid : without_solid(others, solid);
    // A path leaves a solid that it never entered where the mesh is open.
    const SolidStack inside = entering ? beyond : beyond == others ? stack << 16 | solid : stack;
    const bool is_alone = twin == NO_SOLID && solid_at(scene, solid)->refracts_alone;
    const uint outer = is_alone ? NO_SOLID : filling_solid(scene, entering ? stack : beyond);
    const Boundary boundary = {beyond, outer, is_alone || filling_solid(scene, inside) != outer, false};
    return boundary;
}

/// A solid of index 1 has no surface in air, but has one in glass or water.
INLINE bool is_bubble(const Scene* scene, const Boundary* boundary) {
    return boundary->is_real && solid_at(scene, boundary->outer)->ior != 1.0f;
}
