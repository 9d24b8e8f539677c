// The denoiser's guides. A guide ray is a path of the picture, followed through mirrors and clear glass until it meets
// a rough surface. It takes turns in shade_guides and trace_guides, and keeps its place in the idle pool.
#pragma once

#include "aov/pixel_ray.cl"
#include "geometry/traversal.cl"
#include "integrator/clipping.cl"
#include "integrator/scatter.cl"
#include "shared/denoise.h"

/// The pixel's sum of a guide, in this ray's half.
INLINE __global float* guide_sum(const Pixel* pixel, uint guide) {
    const uint half_index = 2 * pixel->pass->ray >= pixel->pass->guide_rays;
    return plane_value(pixel, pixel->frame->aovs.first[AOV_denoise] + half_index * GUIDE_CHANNELS + guide);
}

/// How many rays each half has counted, and then how far this ray has come.
INLINE __global float* guide_scratch(const Pixel* pixel, uint index) {
    return plane_value(pixel, pixel->pass->first_guide_scratch + index);
}

#define GUIDE_LENGTH 2

PLANE_KERNEL(begin_guides) {
    const uint queued = get_global_id(0);
    if (queued == 0) counters->rays = pass->pixel_count, counters->copy = 0;
    if (queued >= pass->pixel_count) return;
    const Pool pool = THIS_POOL;
    const Pixel pixel = THIS_PIXEL;
    const Scene scene = PIXEL_SCENE;
    if (pass->ray == 0) {
        for (uint i = 0; i < 2 * GUIDE_CHANNELS; ++i) *guide_sum(&pixel, i) = 0.0f;
        *guide_scratch(&pixel, 0) = *guide_scratch(&pixel, 1) = 0.0f;
    }
    *guide_scratch(&pixel, GUIDE_LENGTH) = 0.0f;

    Path path = {.throughput = (float3)(1.0f),
                 .slot = queued,
                 .state = PATH_FROM_CAMERA,
                 .sampler = pixel_sampler(&pixel),
                 .receiver_normal = NO_DIRECTION,
                 .radiance_scale = 1.0f};
#ifdef FULL_SHADING
    // The colours of a few wavelengths would be noise in the albedo.
    path.is_spectral = true;
#endif
    pixel_ray(&scene, &pixel, work, &path.origin, &path.direction);
    clip_path(&pool, &scene, &path);
    set_solids(&pool, &path, upsample(frame->scene.camera.solids[1], frame->scene.camera.solids[0]));
    pool.slots[queued].radiance = 0.0f;
    pool.shadow_origin[queued] = 0.0f;
    if (is_beyond_rim(&scene, path.direction)) {
        path.slot = NO_INDEX;
        pool.hit[queued].w = as_float(NO_INDEX);
    }
    store_path(&pool, queued, &path);
}

PLANE_KERNEL(trace_guides) {
    const uint queued = get_global_id(0);
    if (queued >= pass->pixel_count) return;
    const Pool pool = THIS_POOL;
    if (as_uint(pool.origin[queued].w) == NO_INDEX) return;
    const Path path = load_path(&pool, queued);
    const Scene scene = SCENE_AT(sample_time(path.sampler));
    const uint kind = ray_kind(&pool, &scene, queued, path.state);
    const Ray ray = {path.origin, path.direction, path.state & PATH_RESUMED ? just_past(pool.resume[queued]) : 0.0f,
                     INFINITY, ray_key(sample_key(path.sampler, scatter_set(path.state)), kind)};
    store_time(&scene, pool.hit_time, queued);
    const Hit hit = trace(&scene, ray, false);
    store_hit(&pool, queued, kind & RAY_CAMERA ? clip_hit(&scene, hit, ray.direction) : hit);
}

/// Adds where a ray ended to its half.
INLINE void count_guide_ray(const Pixel* pixel, float3 normal, float3 albedo, float length, float emission) {
    const float values[] = {normal.x, normal.y, normal.z, albedo.x, albedo.y, albedo.z, 1.0f / length, emission};
#pragma unroll
    for (uint guide = 0; guide <= GUIDE_EMISSION; ++guide) *guide_sum(pixel, guide) += values[guide];
    *guide_scratch(pixel, 2 * pixel->pass->ray >= pixel->pass->guide_rays) += 1.0f;
}

/// Whether the surface shows a sharp picture of others, and nothing of its own.
INLINE bool is_clear(const Vertex* vertex) {
    if (!vertex->samples_light) return true;
    const Bsdf* bsdf = &vertex->bsdf;
    if (in_medium(vertex) || bsdf->probability.specular + bsdf->probability.transmission < 0.95f) return false;
    return (bsdf->probability.specular == 0.0f || bsdf->specular.alpha.x < GUIDE_CLEAR_ALPHA) &&
           (bsdf->probability.transmission == 0.0f || bsdf->transmission.alpha < GUIDE_CLEAR_ALPHA);
}

PLANE_KERNEL(shade_guides) {
    const uint queued = get_global_id(0);
    if (queued >= pass->pixel_count) return;
    const Pool pool = THIS_POOL;
    const Pixel pixel = THIS_PIXEL;
    const Scene scene = PIXEL_SCENE;
    if (as_uint(pool.origin[queued].w) == NO_INDEX) return;
    const Step step = {&scene, &pool, frame, queued};
    Path path = load_path(&pool, queued);
    const Hit hit = load_hit(&pool, queued);
    // Alpha stands for what the camera sees through, so that the guides of an outline are those of its object.
    const bool is_hole =
        path.state & PATH_FROM_CAMERA && (hit.leaf == NO_INDEX ? frame->transparent && !is_collision(hit)
                                                               : material_of(&scene, surface_hit(&scene, hit))->flags &
                                                                     (MATERIAL_HOLDOUT | MATERIAL_CATCHER));

    Vertex vertex;
    const HitOutcome outcome = is_hole ? PATH_ENDS : process_hit(&step, &path, &vertex);
    float3 normal = -path.direction, albedo = path.throughput / path.radiance_scale;
    float length = hit.leaf == NO_INDEX ? INFINITY : *guide_scratch(&pixel, GUIDE_LENGTH) + hit.distance;
    bool goes_on = outcome == PATH_PASSES;
    if (outcome == PATH_SCATTERS) {
        length = *guide_scratch(&pixel, GUIDE_LENGTH) + approx_length(vertex.position - path.origin);
        if (!in_medium(&vertex)) normal = vertex.bsdf.basis.z, albedo *= bsdf_albedo(&vertex.bsdf);
        path.receiver_normal = receiver_normal(&vertex);
        const LightSample sample =
            sample_light(&step, &path, &vertex, sample_set(path.sampler, light_set(path.state)).xyz);
        ShadowRay shadow;
        if (is_clear(&vertex)) {
            vertex.samples_light = false;
            goes_on = extend_path(&step, &path, &vertex, 0, outcome);
            *guide_scratch(&pixel, GUIDE_LENGTH) = length;
        } else if (make_shadow_ray(&step, &path, &vertex, &sample, &shadow)) {
            pool.shadow_origin[queued] = (float4)(shadow.origin, shadow.length);
            pool.shadow_direction[queued] = (float4)(shadow.direction, luminance(shadow.light));
        }
    }
    if (goes_on && path_steps(++path.state) < GUIDE_STEPS) {
        store_path(&pool, queued, &path);
        return;
    }
    if (!is_hole) count_guide_ray(&pixel, normal, saturate3(albedo), length, mean3(pool.slots[queued].radiance.xyz));
    pool.origin[queued].w = as_float(NO_INDEX);
    pool.hit[queued].w = as_float(NO_INDEX);
}

/// A guide's light sample crosses at most this many surfaces of glass.
#define GUIDE_CROSSINGS 8

/// Whether the ray gets through. Windows let it pass, so that the denoiser knows the edges of the sunlight in a room.
INLINE bool is_unoccluded(const Scene* scene, Ray ray) {
    const bool has_windows = scene->layout->glass.count > scene->layout->glass.lenses;
#pragma unroll 1
    for (uint crossings = 0; crossings <= GUIDE_CROSSINGS; ++crossings) {
        const Hit hit = trace(scene, ray, !has_windows);
        if (hit.leaf == NO_INDEX) return true;
        if (!has_windows || !(material_of(scene, surface_hit(scene, hit))->flags & MATERIAL_PASSES_SAMPLES) ||
            is_in_lens(scene, ray.origin + hit.distance * ray.direction))
            return false;
        ray.near = just_past(hit.distance);
    }
    return false;
}

/// Traces the light sample of the surface where the ray ended.
PLANE_KERNEL(shadow_guides) {
    const uint queued = get_global_id(0);
    if (queued >= pass->pixel_count) return;
    const Pool pool = THIS_POOL;
    const Pixel pixel = THIS_PIXEL;
    const Scene scene = PIXEL_SCENE;
    const float4 origin = pool.shadow_origin[queued], direction = pool.shadow_direction[queued];
    if (!(origin.w > 0.0f)) return;
    const uint key = ray_key(sample_key(pixel_sampler(&pixel), light_set(0)), RAY_SHADOW);
    const Ray ray = {origin.xyz, direction.xyz, 0.0f, origin.w, key};
    *guide_sum(&pixel, GUIDE_UNSHADOWED) += direction.w;
    // From `shadow_guides_volumes`.
    const float crossed = frame->scene.volumes.node_count > 0 ? pool.collision[queued].x : 1.0f;
    if (is_unoccluded(&scene, ray)) *guide_sum(&pixel, GUIDE_ARRIVED) += direction.w * crossed;
}

/// Turns the sums into means. A half that met nothing takes the other's.
PLANE_KERNEL(finish_guides) {
    if (get_global_id(0) >= pass->pixel_count) return;
    const Pixel pixel = THIS_PIXEL;
    const float2 counts = (float2)(*guide_scratch(&pixel, 0), *guide_scratch(&pixel, 1));
    for (uint guide = 0; guide < GUIDE_CHANNELS; ++guide) {
        __global float* a = plane_value(&pixel, frame->aovs.first[AOV_denoise] + guide);
        __global float* b = plane_value(&pixel, frame->aovs.first[AOV_denoise] + GUIDE_CHANNELS + guide);
        const float2 means = (float2)(*a, *b) / fmax(counts, 1.0f);
        *a = counts.x > 0.0f ? means.x : means.y;
        *b = counts.y > 0.0f ? means.y : means.x;
    }
}
