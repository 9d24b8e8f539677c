// The hits that a walk keeps: the nearest, and of the others the nearest of each kind. Which those are does not depend
// on the order in which they are found.
#pragma once

#include "geometry/contact.cl"

#define KIND_SHIFT 30

/// A hit, in as little memory as it needs.
typedef struct {
    float distance, weight_b, weight_c;
    uint leaf;
    /// With the hit's kind from KIND_SHIFT up.
    uint instance;
} Candidate;

typedef struct {
    /// By kind, and then NEAREST_HIT.
    Candidate hits[HIT_KINDS + 1];
    /// A bit for each kind whose entry is filled.
    uint rivals;
} Candidates;

INLINE uint kind_of(const Candidate* hit) { return hit->instance >> KIND_SHIFT; }
INLINE uint instance_of(const Candidate* hit) { return hit->instance & ((1u << KIND_SHIFT) - 1); }

INLINE Hit hit_of(const Candidate* hit) {
    const Hit result = {hit->distance, (float2)(hit->weight_b, hit->weight_c), hit->leaf, instance_of(hit), 0};
    return result;
}

/// Orders hits by distance, then instance, then triangle. It is 0 for one triangle, which spatial splits may repeat.
INLINE int compare_hits(const Scene* scene, const Candidate* a, const Candidate* b) {
    if (a->distance != b->distance) return a->distance < b->distance ? -1 : 1;
    if (instance_of(a) != instance_of(b)) return instance_of(a) < instance_of(b) ? -1 : 1;
    return triangle_number(scene, a->leaf) - triangle_number(scene, b->leaf);
}

/// There is a nearest hit already.
INLINE void add_candidate(const Scene* scene, Candidates* candidates, Candidate hit) {
    // First it competes for the nearest place, and then the loser for that of its kind.
#pragma unroll 1
    for (uint place = NEAREST_HIT;; place = kind_of(&hit)) {
        const bool is_free = place != NEAREST_HIT && !(candidates->rivals >> place & 1);
        const Candidate holder = candidates->hits[is_free ? NEAREST_HIT : place];
        const int order = is_free ? -1 : compare_hits(scene, &hit, &holder);
        if (order == 0) return;
        if (order < 0) candidates->hits[place] = hit, hit = holder;
        if (place != NEAREST_HIT) {
            candidates->rivals |= 1u << place;
            return;
        }
    }
}

/// Rivals from `limit` on do not count, since another order of the walk would not have found them.
INLINE Hit choose_hit(const Scene* scene, const Candidates* candidates, float limit, float3 direction) {
    const uint nearest = kind_of(candidates->hits + NEAREST_HIT);
    uint rivals = candidates->rivals;
    // A second opaque face that looks the same way changes nothing.
    if (!(nearest & HIT_PASSABLE)) rivals &= ~(1u << nearest);
    if (rivals == 0) return hit_of(candidates->hits + NEAREST_HIT);

    Hit hits[HIT_KINDS + 1];
#pragma unroll 1
    for (uint i = 0; i <= NEAREST_HIT; ++i) {
        if (i != NEAREST_HIT && !(rivals >> i & 1)) continue;
        hits[i] = hit_of(candidates->hits + i);
        if (hits[i].distance >= limit) rivals &= ~(1u << i);
    }
    return rivals == 0 ? hits[NEAREST_HIT] : resolve_contact(scene, direction, hits, rivals);
}
