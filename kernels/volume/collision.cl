// How the kernels that track volumes tell the others that a ray ends in one. Its hit then has no leaf, the distance of
// the collision, and one of these in place of an instance; and the pool's `collision` holds the rest.
#pragma once

#include "integrator/pool.cl"

#define COLLISION_SCATTERS 0x3ffffffeu
/// Only some channels collide there, and the ray goes straight on with the others.
#define COLLISION_PASSES 0x3fffffffu

INLINE bool is_collision(Hit hit) {
#ifdef FULL_SHADING
    return hit.leaf == NO_INDEX && (hit.instance == COLLISION_SCATTERS || hit.instance == COLLISION_PASSES);
#else
    return false;
#endif
}

INLINE void store_collision(const Pool* pool, uint queued, float distance, uint kind, float3 weight, float anisotropy) {
    const Hit hit = {distance, (float2)(0.0f), NO_INDEX, kind, 0};
    store_hit(pool, queued, hit);
    pool->collision[queued] = (float4)(weight, anisotropy);
}
