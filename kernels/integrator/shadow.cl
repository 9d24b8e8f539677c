#pragma once

#include "integrator/shadow_ray.cl"

/// Gives a path its sampled light where nothing is in the way.
KERNEL(shadow) {
    const uint queued = get_global_id(0);
    if (queued >= counters->shadow_rays) return;
    const Pool pool = THIS_POOL;
    const Scene scene = SCENE_AT(pool.shadow_time[queued]);
    if (trace(&scene, load_shadow_ray(&pool, queued), true).leaf == NO_INDEX) add_shadow_ray_light(&pool, queued, 1.0f);
}
