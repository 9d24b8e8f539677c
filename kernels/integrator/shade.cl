// One step of the path tracer's estimator.
//
// A pixel is the mean over paths of the light that each adds up. At every vertex, light is found in two ways: by a
// sample of the lights with a shadow ray (next-event estimation, scatter.cl), and by the next ray, whose direction is
// sampled from the BSDF or the phase function (emission.cl). Both densities are in solid angle, and each way is
// weighted by the power heuristic over the two. A path's throughput is the product of f |cos| / pdf so far, divided by
// its chances of surviving Russian roulette. docs/glass.md adds how the two ways share the light behind clear glass.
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
    const HitOutcome outcome = process_hit(&step, &path, &vertex);
    bool goes_on = outcome == PATH_PASSES, connects = false;
    if (outcome >= PATH_SCATTERS) {
        if (vertex.samples_light) {
            path.receiver_normal = receiver_normal(&vertex);
            const LightSample sample = sample_light(&scene, &path, &vertex);
#ifdef CLEAR_GLASS
            connects = sample.pdf > 0.0f && open_connection(&step, &path, &vertex, &sample, contests > 0);
#endif
            ShadowRay shadow;
            if (make_shadow_ray(&step, &path, &vertex, &sample, &shadow) && !connects) {
                const uint index = atomic_inc(&counters->shadow_rays);
                queue_shadow_ray(&pool, index, &shadow, &path);
                store_time(&scene, pool.shadow_time, index);
            }
        }
        goes_on = extend_path(&step, &path, &vertex, outcome);
    }
#ifdef CLEAR_GLASS
    if (connects || contests > 0) {
        queue_connection(&pool, counters, frame->capacity, &path, goes_on);
        return;
    }
#endif
    finish_step(&pool, counters, frame->capacity, &path, goes_on);
}
