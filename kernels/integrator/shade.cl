// One step of the path tracer's estimator.
//
// A pixel is the mean over paths of the light that each adds up. At every vertex, light is found in two ways: by a
// sample of the lights with a shadow ray (next-event estimation, scatter.cl), and by the next ray, whose direction is
// sampled from the BSDF or the phase function (emission.cl). Both densities are in solid angle, and each way is
// weighted by the power heuristic over the two. A path's throughput is the product of f |cos| / pdf so far, divided by
// its chances of surviving Russian roulette. docs/internals/light-transport.md adds how the two ways share the light
// behind clear glass, and how learning changes the probabilities.
#pragma once

#include "guiding/generation.cl"
#include "guiding/records.cl"
#include "integrator/scatter.cl"

INLINE void queue_shadow_ray(const Pool* pool, uint index, const ShadowRay* ray, const Path* path) {
    pool->shadow_origin[index] = (float4)(ray->origin, ray->length);
    pool->shadow_direction[index] =
        (float4)(ray->direction, as_float(sample_key(path->sampler, light_set(path->state))));
    pool->shadow_light[index] = (float4)(ray->light, as_float(path->slot));
#ifdef FULL_SHADING
    pool->shadow_solids[index] = ray->solids;
#endif
#ifdef LIGHT_PASSES
    store_shadow_tag(pool, index, ray->tag);
#endif
}

/// Notes the vertex of a training path. Returns what has been learned there, or null.
INLINE __global const Region* visit_region(const Step* step, __global const uint4* guiding, const Path* path,
                                           const Vertex* vertex) {
    // A tally of direct light needs samples that add little to the picture.
    if (in_medium(vertex) || path->state & (PATH_CAUGHT | PATH_BEYOND)) return 0;
    if (step->record) {
        step->record->position = (float4)(vertex->position, as_float(encode_direction(vertex->normal)));
        step->record->light_at_vertex = gathered_light(step->pool, path->slot);
    }
    if (!(path->importance > 0.0f)) return 0;
    return region_at(guiding, step->frame, path->sampler.sample, vertex->position, vertex->normal);
}

/// Next-event estimation. It may open a connection, or else queue a shadow ray.
INLINE void estimate_direct_light(const Step* step, __global Counters* counters, const Path* path, const Vertex* vertex,
                                  __global const Region* region) {
    const float4 u = sample_set(path->sampler, light_set(path->state));
    BinSample choice = {u.z, 1.0f};
    // The learned density divides the light, and stays out of the MIS weights.
    if (region) choice = sample_bins(region->lights, LIGHT_BINS, u.z);
    const LightSample sample = sample_light(step, path, vertex, (float3)(u.xy, choice.place));
    if (!(sample.pdf > 0.0f)) return;

    Path lit = *path;
    if (region) lit.throughput *= approx_recip(choice.density);
    ShadowRay shadow;
    const bool has_ray = make_shadow_ray(step, &lit, vertex, &sample, &shadow);
    const float unshadowed = has_ray ? mean3(shadow.light) : 0.0f;
    const float chance = has_ray ? light_survival_chance(path, region, unshadowed) : 1.0f;
    if (step->record) {
        step->record->unshadowed = unshadowed;
        step->record->light_chance = chance;
        step->record->light_choice = choice.place;
        step->record->light_density = choice.density;
    }
    if (chance < 1.0f) {
        if (!survives_light_roulette(path, chance)) return;
        lit.throughput *= approx_recip(chance);
        shadow.light *= approx_recip(chance);
    }
#ifdef CLEAR_GLASS
    if (open_connection(step, &lit, vertex, &sample)) return;
#endif
    if (has_ray) {
        const uint index = atomic_inc(&counters->shadow_rays);
        queue_shadow_ray(step->pool, index, &shadow, path);
        store_time(step->scene, step->pool->shadow_time, index);
    }
}

/// Takes each queued path one step: it ends, or goes into the next ray queue; and it may queue a shadow ray. Where its
/// light sample may cross glass, it goes by way of the queue of connections.
KERNEL(shade) {
    const uint queued = get_global_id(0);
    if (queued >= counters->rays) return;
    const Pool pool = THIS_POOL;
    Scene scene = SCENE_AT(pool.hit_time[queued]);
    Path path = load_path(&pool, counters->copy * frame->capacity + queued);
    scene.ray_depth = path_bounces(path.state) + 1;
#ifdef CLEAR_GLASS
    if (!claim_connection(counters, frame)) {
        queue_ray(&pool, counters, frame->capacity, &path);
        return;
    }
#endif
    GlassStep glass = {0, NO_INDEX, &counters->free_connections};
    const Step step = {&scene, &pool, frame, queued, &glass, begin_step_record(pool_memory, &pool, frame, &path)};

    Vertex vertex;
    const HitOutcome outcome = process_hit(&step, &path, &vertex);
    bool goes_on = outcome == PATH_PASSES;
    if (outcome >= PATH_SCATTERS) {
        __global const Region* region = visit_region(&step, guiding, &path, &vertex);
        if (vertex.samples_light) {
            path.receiver_normal = receiver_normal(&vertex);
            estimate_direct_light(&step, counters, &path, &vertex, region);
        }
        goes_on = extend_path(&step, &path, &vertex, region, outcome);
    }
#ifdef CLEAR_GLASS
    if (glass.connection != NO_INDEX) {
        queue_connection(&step, counters, &path, goes_on);
        return;
    }
    release_claim(counters, frame);
#endif
    finish_step(&pool, counters, frame->capacity, &path, goes_on);
}
