// What both shadow kernels do with a queued shadow ray.
#pragma once

#include "geometry/traversal.cl"
#include "integrator/passes.cl"

INLINE Ray load_shadow_ray(const Pool* pool, uint queued) {
    const float4 origin = pool->shadow_origin[queued], direction = pool->shadow_direction[queued];
    const Ray ray = {origin.xyz, direction.xyz, 0.0f, origin.w, ray_key(as_uint(direction.w), RAY_SHADOW)};
    return ray;
}

/// A path has at most one shadow ray in a step, so nobody else writes its slot.
INLINE void add_shadow_ray_light(const Pool* pool, uint queued, float3 transmittance) {
    const float4 light = pool->shadow_light[queued];
    pool->slots[as_uint(light.w)].radiance += (float4)(light.xyz * transmittance, 0.0f);
#ifdef LIGHT_PASSES
    add_shadow_ray_to_passes(pool, queued, as_uint(light.w), light.xyz, transmittance);
#endif
}
