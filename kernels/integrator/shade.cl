#pragma once

#include "integrator/scatter.cl"

INLINE void queue_shadow_ray(const Pool* pool, uint index, const ShadowRay* ray, const Path* path) {
    pool->shadow_origin[index] = (float4)(ray->origin, ray->length);
    pool->shadow_direction[index] =
        (float4)(ray->direction, as_float(sample_key(path->sampler, light_set(path->state))));
    pool->shadow_light[index] = (float4)(ray->light, as_float(path->slot));
#ifdef FULL_SHADING
    pool->shadow_solids[index] = ray->solids;
#endif
}

/// Takes each queued path one step: it ends, or goes into the next ray queue; and it may queue a shadow ray. Where its
/// light sample may cross glass, it goes by way of the queue of connections.
KERNEL(shade) {
    const uint queued = get_global_id(0);
    if (queued >= counters->rays) return;
    const Pool pool = THIS_POOL;
    const Scene scene = SCENE_AT(pool.hit_time[queued]);
    uint contests = 0;
    const Step step = {&scene, &pool, frame, queued, &contests};

    Path path = load_path(&pool, counters->copy * frame->capacity + queued);
    Vertex vertex;
    const Arrival arrival = arrive(&step, &path, &vertex);
    bool goes_on = arrival == PATH_PASSES, connects = false;
    if (arrival >= PATH_SCATTERS) {
        if (vertex.wants_light) {
            path.receiver_normal = receiver_normal(&vertex);
            const LightSample sample = sample_light(&scene, &path, &vertex);
#ifdef CLEAR_GLASS
            connects = sample.pdf > 0.0f && open_connection(&step, &path, &vertex, &sample, contests > 0);
#endif
            ShadowRay shadow;
            if (make_shadow_ray(&step, &path, &vertex, &sample, &shadow) && !connects) {
                const uint index = atomic_inc(&counters->shadow_rays);
                queue_shadow_ray(&pool, index, &shadow, &path);
                keep_time(&scene, pool.shadow_time, index);
            }
        }
        goes_on = extend_path(&step, &path, &vertex, arrival);
    }
#ifdef CLEAR_GLASS
    if (connects || contests > 0) {
        queue_connection(&pool, counters, frame->capacity, &path, goes_on);
        return;
    }
#endif
    finish_step(&pool, counters, frame->capacity, &path, goes_on);
}
