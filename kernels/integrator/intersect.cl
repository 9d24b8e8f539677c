#pragma once

#include "geometry/traversal.cl"
#include "integrator/clipping.cl"
#include "integrator/ray_kind.cl"

/// Finds each queued ray's nearest hit.
KERNEL(intersect) {
    const uint queued = get_global_id(0);
    if (queued >= counters->rays) return;
    const Pool pool = THIS_POOL;

    const uint index = counters->copy * frame->capacity + queued;
    const Scene scene = SCENE_AT(sample_time(load_sampler(&pool, index)));
    const float4 origin = pool.origin[index], direction = pool.direction[index];
    const uint state = as_uint(direction.w);
    Ray ray = {origin.xyz, direction.xyz, 0.0f, INFINITY, 0};
    if (state & PATH_RESUMED) ray.near = just_past(pool.resume[as_uint(origin.w)]);
    if (frame->scene.materials.has_blend) ray.key = sample_key(load_sampler(&pool, index), scatter_set(state));
    ray.key = ray_key(ray.key, ray_kind(&pool, &scene, as_uint(origin.w), state));
    store_time(&scene, pool.hit_time, queued);
    const Hit hit = trace(&scene, ray, false);
    store_hit(&pool, queued, ray.key & RAY_CAMERA ? clip_hit(&scene, hit, ray.direction) : hit);
}
