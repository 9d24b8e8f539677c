#pragma once

#include "aov/first_surface.cl"
#include "aov/pixel_ray.cl"

/// Traces the camera ray of one of the picture's samples. It leaves the hit and the ray in the idle pool, as a
/// ray queue that `evaluate_inputs` can read too.
PLANE_KERNEL(camera_sample) {
    const uint queued = get_global_id(0);
    if (queued == 0) counters->rays = pass->pixel_count, counters->copy = 0;
    if (queued >= pass->pixel_count) return;
    const Pool pool = THIS_POOL;
    const Pixel pixel = THIS_PIXEL;
    const Scene scene = PIXEL_SCENE;

    float3 origin, direction;
    pixel_ray(&scene, &pixel, work, &origin, &direction);
    const Ray ray = clipped_camera_ray(&scene, origin, direction, sample_key(pixel_sampler(&pixel), scatter_set(0)));
    const Hit hit = first_surface(&scene, ray);
    store_hit(&pool, queued, hit);
    store_time(&scene, pool.hit_time, queued);
    pool.origin[queued] = (float4)(origin, as_float(queued));
    pool.direction[queued] = (float4)(direction, as_float(PATH_FROM_CAMERA));
    pool.history[queued] = (uint4)(pixel_sampler(&pixel).pixel_seed, pixel_sampler(&pixel).sample, 0, 0);

    if (is_wanted(&pixel, AOV_cryptomatte)) {
        *(__global uint*)plane_value(&pixel, pass->first_scratch + pass->ray) =
            hit.leaf == NO_INDEX ? NO_INDEX : surface_hit(&scene, hit) - surface_at(&scene, 0);
    }
}
