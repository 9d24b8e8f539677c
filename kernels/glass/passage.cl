// What a path remembers while it crosses clear glass on a way that a light sample could have taken too.
#pragma once

#include "glass/route.cl"
#include "integrator/path.cl"

/// The ray that left the last vertex where light was sampled. It is valid where PATH_BEHIND_GLASS is set.
typedef struct {
    float3 origin, direction;
    SolidStack solids;
    uint state, receiver_normal;
    /// The box in which it first met a solid.
    uint lens;
    /// Whether it has met a solid, and not only sheets.
    uint is_refracted;
} Passage;

#ifdef CLEAR_GLASS

STATIC_ASSERT(passage_fits, sizeof(Passage) <= PASSAGE_WORDS * sizeof(float4));

INLINE __global Passage* passage_of(const Pool* pool, uint slot) {
    return (__global Passage*)(pool->passages + (size_t)slot * PASSAGE_WORDS);
}

/// Call it where the path meets clear glass, before it is known whether it goes through.
INLINE void record_passage(const Scene* scene, const Pool* pool, const Path* path, SolidStack solids, float3 position,
                           bool is_solid) {
    __global Passage* passage = passage_of(pool, path->slot);
    const uint lens = is_solid ? solid_box_around(scene, position) : NO_INDEX;
    if (!(path->state & PATH_BEHIND_GLASS)) {
        const Passage first = {path->origin, path->direction, solids, path->state, path->receiver_normal,
                               lens,         is_solid};
        *passage = first;
    } else if (is_solid && !passage->is_refracted) {
        passage->lens = lens;
        passage->is_refracted = true;
    }
}

#endif
