// The second half of a step: samples a light, and the path's next direction.
#pragma once

#include "integrator/arrive.cl"
#include "integrator/roulette.cl"

typedef struct {
    float3 origin, direction;
    float length;
    /// What the path gains if the ray gets through.
    float3 light;
    SolidStack solids;
} ShadowRay;

/// Aims the ray at the sampled point from where it really starts, and stops it short by that point's rounding error.
INLINE void aim_shadow_ray(ShadowRay* ray, float3 position, const LightSample* sample) {
    ray->direction = sample->wi;
    ray->length = INFINITY;
    if (sample->distance == INFINITY) return;
    const float3 offset = sample->wi * sample->distance;
    const float3 span = offset - (ray->origin - position);
    ray->direction = unit(span);
    ray->length = dot(span, ray->direction) * (1.0f - 0x1p-12f) - 0x1p-19f * max3(fabs(position + offset));
}

#ifdef LIGHT_PASSES
/// Readies the passes for a light sample that brings `light`, and returns what the picture gains of it.
INLINE float3 sort_light_sample(const Step* step, const Path* path, const LightSample* sample, BsdfValue value,
                                float3 light) {
    const Scene* scene = step->scene;
    if (path->state & PATH_FROM_CAMERA)
        keep_lobe_shares(step->pool, path->slot, SHARES_OF_LIGHT_SAMPLE, value.diffuse, value.specular,
                         value.transmission);
    const uint group = sample->triangle == NO_INDEX
                           ? sample->group
                           : material_of(scene, surface_at(scene, sample->instance & ~EMITTER_SWAPPED))->light_group;
    // See tally_sky.
    const bool alone = !sample->is_delta && sample->distance < INFINITY;
    tag_light_sample(step->pool, path->slot, path->state, group,
                     luminance(light) / (alone ? mis_weight(sample->pdf, value.pdf) : 1.0f));
    return path->state & PATH_CAUGHT ? 0.0f : light;
}

/// Readies the passes for the ray that the path is about to follow.
INLINE void sort_next_ray(const Step* step, Path* path, const Vertex* vertex, uint flags, BsdfValue value) {
    const bool walks = flags & BSDF_SUBSURFACE;
    path->state &= ~PATH_FIRST_BOUNCE;
    if (path_bounces(path->state) == 0 && vertex->is_bounce && !walks) path->state |= PATH_FIRST_BOUNCE;
    if (!(path->state & PATH_FROM_CAMERA)) return;
    if (flags & BSDF_DELTA) {
        value.diffuse = walks ? 1.0f : 0.0f;
        value.specular = flags & BSDF_TRANSMITTED ? 0.0f : 1.0f;
        value.transmission = 1.0f - value.diffuse - value.specular;
    }
    keep_lobe_shares(step->pool, path->slot, SHARES_OF_PATH, value.diffuse, value.specular, value.transmission);
}
#endif

/// Next-event estimation. Returns whether there is a ray worth tracing.
INLINE bool sample_light(const Step* step, const Path* path, const Vertex* vertex, ShadowRay* ray) {
    const Scene* scene = step->scene;
    const Lights lights = scene_lights(scene);
    const float4 u = sample_set(path->sampler, light_set(path->state));
    const LightSample sample = light_sample(&lights, light_receiver(vertex->position, path->receiver_normal), u.xyz);
    if (!(sample.pdf > 0.0f)) return false;

    const BsdfValue value = scattering_value(vertex, -path->direction, sample.wi);
    const bool through = max3(value.transmission) > 0.0f;
    float weight = native_divide(sample.is_delta ? 1.0f : mis_weight(sample.pdf, value.pdf), sample.pdf);
    if (through) weight *= bsdf_radiance_scale(&vertex->bsdf);
    ray->light = path->throughput * total_value(value) * weight;
    if (!(max3(ray->light) > 0.0f)) return false;
    ray->light *= sample.triangle == NO_INDEX
                      ? sample.radiance
                      : emitted_radiance(scene, sample.instance, sample.triangle, sample.barycentrics);

    ray->origin = ray_origin(vertex, sample.wi, through);
    ray->solids = through ? vertex->far_solids : vertex->near_solids;
    aim_shadow_ray(ray, vertex->position, &sample);
    if (!scene->layout->materials.has_open_media) {
        const Medium medium = medium_along(scene, ray->solids, ray->origin, ray->direction, 0.0f, ray->length);
        if (medium.begin < medium.end) ray->light *= transmittance(&medium, ray->length);
    }
    if (!(max3(ray->light) > 0.0f)) return false;
#ifdef LIGHT_PASSES
    ray->light = sort_light_sample(step, path, &sample, value, ray->light);
#endif
    return true;
}

/// Gives the path its next ray. Returns whether it goes on.
INLINE bool extend_path(const Step* step, Path* path, const Vertex* vertex) {
    const float3 wo = -path->direction;
    const float4 u = sample_set(path->sampler, scatter_set(path->state));
    const BsdfSample sample = scattering_sample(vertex, wo, u.xyz);
    if (sample.flags == 0) return false;

    float3 weight = sample.weight;
    path->pdf = 0.0f;
    BsdfValue value = {(float3)(0.0f)};
    if (!(sample.flags & BSDF_DELTA)) {
        value = scattering_value(vertex, wo, sample.wi);
        if (!(value.pdf > 0.0f)) return false;
        weight = total_value(value) * native_recip(value.pdf);
        if (vertex->wants_light) path->pdf = value.pdf;
    }
    path->throughput *= weight;
#ifdef LIGHT_PASSES
    sort_next_ray(step, path, vertex, sample.flags, value);
#endif

    const bool through = sample.flags & BSDF_TRANSMITTED;
    path->state &= ~(PATH_FROM_CAMERA | PATH_RESUMED);
    if (sample.flags & BSDF_SUBSURFACE) {
        // The way in and the way out are one bounce together.
        path->state |= PATH_WALKING;
    } else {
        if (vertex->is_bounce) path->state += PATH_ONE_BOUNCE;
        if (through) {
            const float scale = bsdf_radiance_scale(&vertex->bsdf);
            path->throughput *= scale;
            path->radiance_scale *= scale;
            set_solids(step->pool, path, vertex->far_solids);
        }
    }
    path->origin = ray_origin(vertex, sample.wi, through);
    path->direction = sample.wi;
    return survives_roulette(path, u.w);
}
