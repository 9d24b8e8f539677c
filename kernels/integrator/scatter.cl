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
    return max3(ray->light) > 0.0f;
}

/// Gives the path its next ray. Returns whether it goes on.
INLINE bool extend_path(const Step* step, Path* path, const Vertex* vertex) {
    const float3 wo = -path->direction;
    const float4 u = sample_set(path->sampler, scatter_set(path->state));
    const BsdfSample sample = scattering_sample(vertex, wo, u.xyz);
    if (sample.flags == 0) return false;

    float3 weight = sample.weight;
    path->pdf = 0.0f;
    if (!(sample.flags & BSDF_DELTA)) {
        const BsdfValue value = scattering_value(vertex, wo, sample.wi);
        if (!(value.pdf > 0.0f)) return false;
        weight = total_value(value) * native_recip(value.pdf);
        if (vertex->wants_light) path->pdf = value.pdf;
    }
    path->throughput *= weight;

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
