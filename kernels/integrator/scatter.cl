// The second half of a step: samples a light, and the path's next direction.
#pragma once

#include "integrator/process_hit.cl"
#include "integrator/roulette.cl"
#include "integrator/visibility.cl"

typedef struct {
    float3 origin, direction;
    float length;
    /// What the path gains if the ray gets through.
    float3 light;
    SolidStack solids;
#ifdef LIGHT_PASSES
    LightTag tag;
#endif
} ShadowRay;

/// Aims the ray at the sampled point from where it really starts, and stops it short by that point's rounding error.
/// For a light that casts no shadows it has no length, so that nothing is in its way.
INLINE void aim_shadow_ray(ShadowRay* ray, float3 position, const LightSample* sample) {
    ray->direction = sample->wi;
#ifdef LAMP_SHAPES
    if (sample->hidden_from & RAY_SHADOW) {
        ray->length = 0.0f;
        return;
    }
#endif
    ray->length = INFINITY;
    if (sample->distance == INFINITY) return;
    const float3 offset = sample->wi * sample->distance;
    const float3 span = offset - (ray->origin - position);
    ray->direction = unit(span);
    ray->length = shadow_ray_length(dot(span, ray->direction), position + offset);
}

#ifdef LIGHT_PASSES
/// Whether what the vertex transmits is still the camera's view through glass, for a path that reached it in `state`.
INLINE bool shows_background(const Step* step, uint state, const Vertex* vertex) {
    const Bsdf* bsdf = &vertex->bsdf;
#ifdef FULL_SHADING
    if (vertex->in_medium || bsdf_is_translucent(bsdf)) return false;
#endif
    return step->frame->aovs.see_through != NO_INDEX && state & (PATH_FROM_CAMERA | PATH_SEES_THROUGH) &&
           !(state & (PATH_CAUGHT | PATH_BEYOND)) && bsdf->transmission.alpha <= SEE_THROUGH_ALPHA;
}

/// Notes which passes a light sample belongs to, for when its light arrives.
INLINE LightTag record_light_sample(const Step* step, uint slot, uint state, const Vertex* vertex,
                                    const LightSample* sample, BsdfValue value, float3 light) {
    const Scene* scene = step->scene;
    if (state & PATH_FROM_CAMERA)
        store_lobe_shares(step->pool, slot, SHARES_OF_LIGHT_SAMPLE, value.diffuse, value.specular, value.transmission);
    const uint group = sample->triangle == NO_INDEX
                           ? sample->group
                           : material_of(scene, surface_at(scene, sample->instance & ~EMITTER_SWAPPED))->light_group;
    // See tally_sky.
    const bool alone = !sample->is_delta && sample->distance < INFINITY;
    const float tallied = luminance(light) / (alone ? mis_weight(sample->pdf, value.pdf) : 1.0f);
    const bool is_sky_behind =
        sample->distance == INFINITY && max3(value.transmission) > 0.0f && shows_background(step, state, vertex);
    const LightTag tag = {state, group, tallied, state & PATH_BEYOND || is_sky_behind};
    return tag;
}

/// Stores which passes the light of the path's next ray belongs to. It `competes` where a light sample goes the same
/// way.
INLINE void record_next_ray(const Step* step, Path* path, const Vertex* vertex, uint flags, BsdfValue value,
                            bool competes) {
    const bool walks = flags & BSDF_SUBSURFACE;
    const uint state = path->state;
    path->state &= ~(PATH_SEES_THROUGH | (competes ? 0 : PATH_TALLIED));
    if (tallies_light(state) && vertex->is_bounce && !walks) path->state |= PATH_TALLIED;
    if (flags & BSDF_TRANSMITTED && !walks && shows_background(step, state, vertex)) path->state |= PATH_SEES_THROUGH;
    if (!(path->state & PATH_FROM_CAMERA)) return;
    if (flags & BSDF_DELTA) {
        value.diffuse = walks ? 1.0f : 0.0f;
        value.specular = flags & BSDF_TRANSMITTED ? 0.0f : 1.0f;
        value.transmission = 1.0f - value.diffuse - value.specular;
    }
    store_lobe_shares(step->pool, path->slot, SHARES_OF_PATH, value.diffuse, value.specular, value.transmission);
}
#endif

/// Light is sampled for this normal. Within a solid, light from below the horizon may be bent above it.
INLINE uint receiver_normal(const Vertex* vertex) {
    bool one_sided = !in_medium(vertex) && !bsdf_transmits(&vertex->bsdf);
#ifdef CLEAR_GLASS
    one_sided &= vertex->near_solids == 0;
#endif
    return one_sided ? encode_direction(vertex->bsdf.basis.z) : NO_DIRECTION;
}

/// Next-event estimation begins here. The sample has failed unless its pdf is positive.
INLINE LightSample sample_light(const Step* step, const Path* path, const Vertex* vertex, float3 u) {
    const Lights lights = scene_lights(step->scene);
    LightSample sample = light_sample(&lights, light_receiver(vertex->position, path->receiver_normal), u);
    if (reads_ray_kinds(step->scene)) sample.hidden_from = hidden_from_vertex(step, path, vertex, &sample);
    return sample;
}

INLINE float3 sampled_radiance(const Scene* scene, const LightSample* sample) {
    return sample->triangle == NO_INDEX
               ? sample->radiance
               : emitted_radiance(scene, sample->instance, sample->triangle, sample->barycentrics,
                                  (float4)(sample->wi, sample->distance));
}

/// The factor for the sample's radiance, where it arrives from a direction for which the vertex has that `value`.
INLINE float3 light_sample_weight(const Vertex* vertex, const LightSample* sample, BsdfValue value) {
    float weight = approx_divide(sample->is_delta ? 1.0f : mis_weight(sample->pdf, value.pdf), sample->pdf);
    if (max3(value.transmission) > 0.0f) weight *= bsdf_radiance_scale(&vertex->bsdf);
    return total_value(value) * weight;
}

/// Returns whether the straight ray to the sample is worth tracing.
INLINE bool make_shadow_ray(const Step* step, const Path* path, const Vertex* vertex, const LightSample* sample,
                            ShadowRay* ray) {
    const Scene* scene = step->scene;
    if (!(sample->pdf > 0.0f)) return false;
    const BsdfValue value =
        lit_lobes(scene, scattering_value(vertex, -path->direction, sample->wi), sample->hidden_from);
    ray->light = path->throughput * light_sample_weight(vertex, sample, value);
    if (!(max3(ray->light) > 0.0f)) return false;
    ray->light *= sampled_radiance(scene, sample);

    const bool through = max3(value.transmission) > 0.0f;
    ray->origin = ray_origin(vertex, sample->wi, through);
    ray->solids = through ? vertex->far_solids : vertex->near_solids;
    if (reads_ray_kinds(scene))
        ray->light *= leave_hidden_solids(scene, &ray->solids, RAY_SHADOW, own_hidden_solid(step, vertex, RAY_SHADOW));
    aim_shadow_ray(ray, vertex->position, sample);
    if (!scene->layout->materials.has_open_media) {
        const Medium medium = medium_along(scene, ray->solids, ray->origin, ray->direction, 0.0f, ray->length);
        if (medium.begin < medium.end) ray->light *= transmittance(&medium, ray->length);
    }
    if (!(max3(ray->light) > 0.0f)) return false;
#ifdef LIGHT_PASSES
    ray->tag = record_light_sample(step, path->slot, path->state, vertex, sample, value, ray->light);
    if (tallies_light(path->state)) tally_light(step->pool, path->slot, path->state, 0.0f, ray->tag.unshadowed);
    if (path->state & PATH_CAUGHT) ray->light = 0.0f;
#endif
    ray->light = clamp_indirect_light(step->frame, ray->light, path_bounces(path->state) + 1);
    return true;
}

INLINE BsdfSample guided_sample(const Vertex* vertex, __global const Region* region, float2 u) {
    const float3 wi = guided_direction(region, u);
    const BsdfSample sample = {wi, dot(wi, vertex->bsdf.basis.z) > 0.0f ? BSDF_REFLECTED : 0u, (float3)(0.0f), 1.0f};
    return sample;
}

INLINE void record_direction(__global StepRecord* record, float3 wi, BsdfValue value, float weight, float chance) {
    record->direction = encode_direction(wi);
    record->diffuse_share = approx_divide(mean3(value.diffuse), fmax(mean3(total_value(value)), FLT_MIN));
    record->weight = weight;
    record->chance = chance;
}

/// Keeps the kind of the path's new ray, which starts in `solids`.
INLINE void set_ray_kind(const Step* step, Path* path, const Vertex* vertex, SolidStack solids, uint kind) {
    step->pool->ray_kind[path->slot] = kind;
    if (solids == 0 || kind == RAY_WALKS) return;
    const float scale = leave_hidden_solids(step->scene, &solids, kind, own_hidden_solid(step, vertex, kind));
    path->throughput *= scale;
    path->radiance_scale *= scale;
    set_solids(step->pool, path, solids);
}

/// Gives the path its next ray. Returns whether it goes on.
///
/// Where a `region` has been learned, it gives some of the diffuse lobe's directions. MIS weights still use the BSDF's
/// own pdf: they add up to 1 all the same, and no light sample has to look the region's up.
INLINE bool extend_path(const Step* step, Path* path, const Vertex* vertex, __global const Region* region,
                        HitOutcome outcome) {
    const float3 wo = -path->direction;
    const float4 u = sample_set(path->sampler, scatter_set(path->state));
    // A path without bounces left can only go through.
    const bool hits_glass = outcome == PATH_HITS_GLASS;
    const float guided_chance =
        region && vertex->is_bounce ? region->guided_share * vertex->bsdf.probability.diffuse : 0.0f;
    // The diffuse lobe comes first among those that u.z chooses from.
    const BsdfSample sample = u.z < guided_chance                ? guided_sample(vertex, region, u.xy)
                              : hits_glass && !vertex->is_bounce ? bsdf_pass_through(&vertex->bsdf)
                                                                 : scattering_sample(vertex, wo, u.xyz);
    if (sample.flags == 0) return false;
    const bool competes = hits_glass && sample.flags == (BSDF_TRANSMITTED | BSDF_DELTA);

    if (!competes) path->pdf = 0.0f;
    BsdfValue value = {(float3)(0.0f), (float3)(0.0f), (float3)(0.0f), INFINITY};
    // The direction's pdf, and how much likelier guiding has made it.
    float pdf = 1.0f, boost = 1.0f;
    if (!(sample.flags & BSDF_DELTA)) {
        value = scattering_value(vertex, wo, sample.wi);
        if (!(value.pdf > 0.0f)) return false;
        pdf = value.pdf;
        if (guided_chance > 0.0f) {
            const float cosine = dot(sample.wi, vertex->bsdf.basis.z);
            if (cosine > 0.0f) pdf += guided_chance * (guided_pdf(region, sample.wi) - cosine * INV_PI);
            boost = approx_divide(pdf, value.pdf);
        }
        if (vertex->samples_light) path->pdf = value.pdf;
    }
    const bool has_kind = reads_ray_kinds(step->scene) || limits_bounce_kinds(step->frame);
    BsdfValue of_kind = value;
    const uint kind = has_kind ? choose_ray_kind(step, path, vertex, &sample, &of_kind) : 0;
    // A kind that is only counted need not take its lobe's colour, which would add noise.
    if (reads_ray_kinds(step->scene)) value = of_kind;
    if (limits_bounce_kinds(step->frame))
        count_bounce(step, path, kind, kind != RAY_WALKS && (vertex->is_bounce || in_medium(vertex)));
    const float3 weight = sample.flags & BSDF_DELTA ? sample.weight : total_value(value) * approx_recip(pdf);
    if (filters_glossy(step->frame)) step->pool->least_pdf[path->slot] = fmin(least_pdf(step, path), value.pdf);
    path->throughput *= weight;
#ifdef LIGHT_PASSES
    record_next_ray(step, path, vertex, sample.flags, value, competes);
#endif

    const bool through = sample.flags & BSDF_TRANSMITTED;
    path->state &= ~(PATH_FROM_CAMERA | PATH_RESUMED | PATH_BEHIND_GLASS);
    if (competes) path->state |= PATH_BEHIND_GLASS;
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
    if (has_kind) set_ray_kind(step, path, vertex, through ? vertex->far_solids : vertex->near_solids, kind);
    path->origin = ray_origin(vertex, sample.wi, through);
    path->direction = sample.wi;

    if (!(max3(path->throughput) > 0.0f)) return false;
    const float3 unguided = path->throughput * approx_divide(boost, path->radiance_scale);
    // A room behind windows should have no more noise than one without.
    const float chance = competes ? 1.0f : survival_chance(path, region, unguided);
    if (step->record) record_direction(step->record, sample.wi, value, mean3(unguided) * path->importance, chance);
    if (chance < 1.0f) path->throughput *= approx_recip(chance);
    return u.w < chance;
}
