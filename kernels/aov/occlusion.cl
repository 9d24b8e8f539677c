#pragma once

#include "aov/first_surface.cl"

/// Ambient occlusion: whether a ray from the camera sample's hit, in a cosine-weighted direction, has a clear way.
PLANE_KERNEL(occlusion_plane) {
    const uint queued = get_global_id(0);
    if (queued >= pass->pixel_count) return;
    const Pool pool = THIS_POOL;
    const Pixel pixel = THIS_PIXEL;
    const Scene scene = PIXEL_SCENE;

    const Hit hit = load_hit(&pool, queued);
    bool open = false;
    if (hit.leaf != NO_INDEX) {
        const SurfacePoint point = surface_point(&scene, hit);
        const bool front = dot(point.geometric_normal, pool.direction[queued].xyz) < 0.0f;
        const float side = front ? 1.0f : -1.0f;
        const float3 up = side * point.geometric_normal;
        const Sampler sampler = pixel_sampler(&pixel);
        const float4 u = sample_set(sampler, light_set(0));
        float3 direction = to_world(basis_around(side * point.normal),
                                    (float3)(circle_point(u.x) * approx_sqrt(u.y), approx_sqrt(1.0f - u.y)));
        // A smooth normal aims some rays into their own triangle; mirror those.
        direction -= 2.0f * fmin(dot(direction, up), 0.0f) * up;
        const Ray ray = {point.position + up * point.ray_offset, direction, 0.0f, pass->ao_distance,
                         ray_key(sample_key(sampler, light_set(0)), RAY_SHADOW)};
        open = first_surface(&scene, ray).leaf == NO_INDEX;
    }
    add_to_mean(&pixel, frame->aovs.first[AOV_ao], open ? 1.0f : 0.0f, pass->many_rays);
}
