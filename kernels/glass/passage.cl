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
    bool is_refracted;
} Passage;

/// Light that a path met through solid glass. It counts only if a light sample's search would not have found it.
typedef struct {
    Target target;
    float3 light;
    uint group, route, state;
    /// How many such lights this step has met. One of them stands for all.
    uint count;
} ContestedLight;

#ifdef CLEAR_GLASS

STATIC_ASSERT(passage_fits, sizeof(Passage) <= PASSAGE_WORDS * sizeof(float4));

INLINE __global Passage* passage_of(const Pool* pool, uint slot) {
    return (__global Passage*)(pool->passages + (size_t)slot * PASSAGE_WORDS);
}

/// Call it where the path meets clear glass, before it is known whether it goes through.
INLINE void note_glass(const Scene* scene, const Pool* pool, const Path* path, SolidStack solids, float3 position,
                       bool is_solid) {
    __global Passage* passage = passage_of(pool, path->slot);
    if (!(path->state & PATH_BEHIND_GLASS)) {
        const Passage first = {path->origin, path->direction, solids, path->state, path->receiver_normal, NO_INDEX};
        *passage = first;
    }
    if (!is_solid || passage->is_refracted) return;
    passage->is_refracted = true;
    passage->lens = solid_box_around(scene, position);
}

/// Takes the share of a light met through solids that MIS gives to light samples. Returns whether it is the path's at
/// once, since no light sample is followed that way. If not, it may wait in `contested`.
INLINE bool claim_light(const Scene* scene, const Pool* pool, const Path* path, Target target, float light_pdf,
                        float3 light, uint group, ContestedLight* contested) {
    __global const Passage* passage = passage_of(pool, path->slot);
    uint route = glass_route(scene, passage->origin, passage->solids, target, light_pdf) & ~ROUTE_SHEETS;
    if (passage->lens >= lens_count(scene, passage->solids)) route &= ~ROUTE_LENSES;
    if (route == 0) return true;

    // The straight line is this very way, so the search cannot miss it.
    const float3 turn = path->direction - passage->direction;
    if (route & ROUTE_SOLIDS && target.w == 0.0f && dot(turn, turn) < sqr(1e-4f)) return false;

    const uint count = ++contested->count;
    if (word_to_unit(hash_with(sample_key(path->sampler, light_set(path->state)), count)) * count < 1.0f) {
        const ContestedLight kept = {target, light, group, route, path->state, count};
        *contested = kept;
    }
    return false;
}

#endif
