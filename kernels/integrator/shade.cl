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

/// Takes each queued path one step: it ends, or goes into the next ray queue; and it may queue a shadow ray.
KERNEL(shade) {
    const uint queued = get_global_id(0);
    if (queued >= counters->rays) return;
    const Pool pool = THIS_POOL;
    const Scene scene = SCENE_AT(pool.hit_time[queued]);
    const Step step = {&scene, &pool, frame, queued};
    const uint copy = counters->copy;

    Path path = load_path(&pool, copy * frame->capacity + queued);
    Vertex vertex;
    const Arrival arrival = arrive(&step, &path, &vertex);
    bool goes_on = arrival == PATH_PASSES;
    if (arrival == PATH_SCATTERS) {
        if (vertex.wants_light) {
            const bool one_sided = !in_medium(&vertex) && !bsdf_transmits(&vertex.bsdf);
            path.receiver_normal = one_sided ? encode_direction(vertex.bsdf.basis.z) : NO_DIRECTION;
            ShadowRay shadow;
            if (sample_light(&step, &path, &vertex, &shadow)) {
                const uint index = atomic_inc(&counters->shadow_rays);
                queue_shadow_ray(&pool, index, &shadow, &path);
                keep_time(&scene, pool.shadow_time, index);
            }
        }
        goes_on = extend_path(&step, &path, &vertex);
    }

    if (goes_on && path_steps(path.state) < PATH_STEPS) {
        ++path.state;
        store_path(&pool, (copy ^ 1) * frame->capacity + atomic_inc(&counters->next_rays), &path);
    } else {
        pool.free_slots[atomic_inc(&counters->free_slots)] = path.slot;
    }
}
