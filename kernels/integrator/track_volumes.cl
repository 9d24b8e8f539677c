// What volumes do to the queued rays and shadow rays. These are kernels of their own, since their loops wait for memory
// and so want few registers, and so that no large program needs a variant for volumes.
#pragma once

#include "integrator/path.cl"
#include "integrator/ray_kind.cl"
#include "medium/medium.cl"
#include "volume/collision.cl"
#include "volume/tracking.cl"

/// Samples of the emission in each stretch of a ray that has any.
#define GLOW_SAMPLES 2

/// A path's ray up to its hit. Volumes do not reach beneath a surface with subsurface scattering.
INLINE VolumeRay path_ray(const Pool* pool, const Scene* scene, const Path* path, uint queued) {
    const VolumeRay ray = {path->origin, path->direction, path->state & PATH_RESUMED ? pool->resume[path->slot] : 0.0f,
                           path->state & PATH_WALKING ? 0.0f : load_hit(pool, queued).distance,
                           ray_kind(pool, scene, path->slot, path->state)};
    return ray;
}

/// Puts a collision in the place of each hit that a ray does not reach.
KERNEL(track_volumes) {
    const uint queued = get_global_id(0);
    if (queued >= counters->rays) return;
    const Pool pool = THIS_POOL;
    const Path path = load_path(&pool, counters->copy * frame->capacity + queued);
    // One of the denoiser's guide rays that has ended.
    if (path.slot == NO_INDEX) return;
    const Scene scene = SCENE_AT(pool.hit_time[queued]);

    VolumeRay ray = path_ray(&pool, &scene, &path, queued);
    const uint index = first_collision(&scene, &ray, path.sampler, light_set(path.state));
    if (index == NO_INDEX) return;
    const Volume volume = volume_at(&scene, index);
    const float3 point = collision_point(&scene, volume, &ray);
    const CollisionShares shares = collision_shares(&scene, volume, point);
    float3 weight = shares.scattered;
    bool passes = false;
    if (max3(shares.passed) > 0.0f) {
        // In proportion to what each way keeps, so that the sum of the throughput's channels never grows.
        const float3 throughput = pool.throughput[counters->copy * frame->capacity + queued].xyz;
        const float scattered = dot(throughput, shares.scattered), passed = dot(throughput, shares.passed);
        const float u = word_to_unit(sample_key(path.sampler, ~light_set(path.state)));
        passes = u * (scattered + passed) < passed;
        if (passed > 0.0f) weight = passes ? shares.passed / passed : shares.scattered / fmax(scattered, FLT_MIN);
        if (passed > 0.0f) weight *= scattered + passed;
    }
    store_collision(&pool, queued, ray.far, passes ? COLLISION_PASSES : COLLISION_SCATTERS, weight,
                    input_value(&scene, volume, &volume->anisotropy, point).x);
}

/// The integral of a volume's emission along a ray, as much of it as crosses the homogeneous medium.
INLINE float3 glow_along(const Scene* scene, Volume volume, const LatticeRay* ray, const Medium* medium, float u) {
    float3 sum = 0.0f;
#pragma unroll 1
    for (float distance = 0.0f; distance < ray->length;) {
        const Stretch stretch = stretch_from(scene->lookup + volume->glow, ray, distance);
        const float spacing = (stretch.end - distance) * (1.0f / GLOW_SAMPLES);
#pragma unroll 1
        for (uint i = 0; i < GLOW_SAMPLES && stretch.cell.high > 0.0f; ++i) {
            const float at = distance + (i + u) * spacing;
            sum += input_value(scene, volume, &volume->emission, ray->origin + at * ray->direction) *
                   transmittance(medium, ray->start + at) * spacing;
        }
        distance = stretch.end;
    }
    return sum;
}

/// Adds up the emission along each ray, as far as it has got. That end stands for the volumes' own transmittance.
KERNEL(gather_volume_light) {
    const uint queued = get_global_id(0);
    if (queued >= counters->rays) return;
    const Pool pool = THIS_POOL;
    const Path path = load_path(&pool, counters->copy * frame->capacity + queued);
    if (path.slot == NO_INDEX) return;
    const Scene scene = SCENE_AT(pool.hit_time[queued]);

    const VolumeRay ray = path_ray(&pool, &scene, &path, queued);
    const Medium medium = medium_along(&scene, path.state & PATH_IN_SOLID ? pool.slots[path.slot].solids : 0,
                                       ray.origin, ray.direction, ray.near, ray.far);
    const uint set = ~scatter_set(path.state);
    const float u = sample_set(path.sampler, set).x;
    uint random = sample_key(path.sampler, set), group = 0, node = 0;
    float3 sum = 0.0f;
#pragma unroll 1
    for (uint index; (index = next_volume(&scene, &ray, &node)) != NO_INDEX;) {
        const Volume volume = volume_at(&scene, index);
        if (volume->glow == NO_INDEX) continue;
        const LatticeRay inside = lattice_ray(&scene, volume, &ray);
        const float3 light = glow_along(&scene, volume, &inside, &medium, u);
        if (!(mean3(light) > 0.0f)) continue;
        if (volume->light_group == group || mean3(sum) == 0.0f) {
            sum += light;
            group = volume->light_group;
            continue;
        }
        // A ray has room for one light group, so one stands for both.
        const float total = mean3(sum + light);
        if (word_to_unit(next_word(&random)) * total < mean3(light)) sum = light, group = volume->light_group;
        sum *= total / mean3(sum);
    }
    pool.volume_light[queued] = (float4)(sum, as_float(group));
}

/// Dims the light of each shadow ray, before the surfaces in its way are looked for.
KERNEL(shadow_volumes) {
    const uint queued = get_global_id(0);
    if (queued >= counters->shadow_rays) return;
    const Pool pool = THIS_POOL;
    const Scene scene = SCENE_AT(pool.shadow_time[queued]);
    const float4 origin = pool.shadow_origin[queued], direction = pool.shadow_direction[queued];
    const float3 passed = volume_transmittance(&scene, origin.xyz, direction.xyz, 0.0f, origin.w, as_uint(direction.w));
    if (min3(passed) == 1.0f) return;

    const float4 light = pool.shadow_light[queued];
    pool.shadow_light[queued] = (float4)(light.xyz * passed, light.w);
    if (max3(passed) == 0.0f) pool.shadow_origin[queued].w = 0.0f;
#ifdef LIGHT_PASSES
    pool.shadow_tag[queued].z = as_uint(as_float(pool.shadow_tag[queued].z) * luminance(passed));
#endif
}
