// Light that a path's ray finds by itself: emissive surfaces, lamps and the sky.
#pragma once

#include "geometry/surface_point.cl"
#include "glass/connection.cl"
#include "integrator/passes.cl"
#include "integrator/ray_kind.cl"
#include "integrator/step.cl"
#include "light/lights.cl"
#include "medium/medium.cl"

INLINE Lights scene_lights(const Scene* scene) {
    const Lights lights = {&scene->layout->lights, scene->lights, &scene->layout->sky, scene->sky,
                           scene->lookup,          scene->time};
    return lights;
}

/// Veach's power heuristic, for the strategy that made the sample with `pdf` > 0.
INLINE float mis_weight(float pdf, float other_pdf) { return approx_recip(1.0f + sqr(approx_divide(other_pdf, pdf))); }

INLINE LightReceiver light_receiver(float3 position, uint normal) {
    const LightReceiver receiver = {position, normal == NO_DIRECTION ? (float3)(0.0f) : decode_direction(normal)};
    return receiver;
}

/// Adds up the emission that one ray finds, with its MIS weights.
struct EmissionSum {
    const Step* step;
    const Path* path;
    /// The vertex whose light sample competes, and the bounces up to it and with it.
    LightReceiver receiver;
    uint bounces;
    /// Whether a solid lies between that vertex and the ray.
    bool is_refracted;
    /// What the ray crosses, and from how far on its lamps have not been counted yet.
    const Medium* medium;
    float counted;
    /// How far along the ray the emissive surface lies; INFINITY for other lights.
    float surface_distance;
    /// The light of this step.
    float3 sum;
    /// Whether the light is only measured, and not for the picture.
    bool is_tally_only;
};

INLINE EmissionSum begin_emission_sum(const Step* step, const Path* path, const Medium* medium, float counted) {
    EmissionSum emission = {step,
                            path,
                            light_receiver(path->origin, path->receiver_normal),
                            path_bounces(path->state),
                            false,
                            medium,
                            counted,
                            INFINITY,
                            (float3)(0.0f),
                            false};
#ifdef CLEAR_GLASS
    if (path->state & PATH_BEHIND_GLASS) {
        __global const Passage* passage = passage_of(step->pool, path->slot);
        emission.receiver = light_receiver(passage->origin, passage->receiver_normal);
        emission.bounces = path_bounces(passage->state);
        emission.is_refracted = passage->is_refracted;
    }
#endif
    return emission;
}

/// Enters into the passes the light that a path has met in `state`, and returns what the picture gains of it.
/// `is_tallied` is for light behind glass, since tally_sky has taken the glass for a blocker.
INLINE float3 record_emission(const Step* step, uint slot, uint state, uint bounces, float3 light, uint group,
                              bool is_distant, bool is_tallied) {
    const float3 gained = clamp_indirect_light(step->frame, light, bounces);
#ifdef LIGHT_PASSES
    const Pool* pool = step->pool;
    if (is_tallied && state & PATH_TALLIED) tally_light(pool, slot, state, luminance(light), 0.0f);
    if (state & PATH_CAUGHT) return 0.0f;
    const uint seen_as = is_distant ? AOV_background : AOV_emission;
    const uint scattered_as = bounces <= 1 ? AOV_direct : AOV_indirect;
    add_to_passes(pool, slot, gained, state & PATH_FROM_CAMERA ? seen_as : scattered_as, group, SHARES_OF_PATH);
    if (state & PATH_BEYOND) add_to_layer(pool, slot, see_through_layer(pool, SEE_THROUGH_LIGHT), gained);
#endif
    return gained;
}

INLINE void add_emission(EmissionSum* emission, float3 radiance, float light_pdf, uint group, float distance) {
    const Path* path = emission->path;
#ifdef LAMP_SHAPES
    if (distance <= emission->counted) return;
    if (distance < INFINITY) radiance *= transmittance(emission->medium, distance);
#endif
    distance = fmin(distance, emission->surface_distance);
    const float3 light = path->throughput * radiance;
    float weight = path->pdf > 0.0f ? mis_weight(path->pdf, light_pdf) : 1.0f;
    bool is_tallied = false;
#ifdef CLEAR_GLASS
    is_tallied = emission->is_refracted || (path->state & PATH_BEHIND_GLASS && distance == INFINITY);
    if (emission->is_refracted && weight < 1.0f &&
        claim_light(emission->step, path, target_along(path->origin, path->direction, distance), light_pdf,
                    light * (1.0f - weight), group))
        weight = 1.0f;
#endif
    emission->sum += emission->is_tally_only
                         ? light * weight
                         : record_emission(emission->step, path->slot, path->state, emission->bounces, light * weight,
                                           group, distance == INFINITY, is_tallied);
}

/// The path's ray misses the lights that are hidden from any of these kinds. See set_visibility() for RAY_SHADOW.
INLINE uint ray_towards_lights(const Step* step, const Path* path) {
#ifdef LAMP_SHAPES
    const uint kind = ray_kind(step->pool, step->scene, path->slot, path->state);
    return deciding_kind(kind) | (path->pdf > 0.0f ? RAY_SHADOW : 0);
#else
    return path->state & PATH_FROM_CAMERA ? RAY_CAMERA : 0;
#endif
}

#ifdef LAMP_SHAPES
/// Call it before the path's throughput crosses the medium.
INLINE void add_lamp_emission(EmissionSum* emission, float distance) {
    const Lights lights = scene_lights(emission->step->scene);
    const Path* path = emission->path;
    intersect_lamps(&lights, emission->receiver, path->origin, path->direction, distance, path->pdf > 0.0f,
                    ray_towards_lights(emission->step, path), emission);
}
#endif

#ifdef GRAPH_INPUTS
INLINE bool find_seen_sky(const EmissionSum* emission, float3* radiance) {
    const Step* step = emission->step;
    if (emission->is_tally_only || !runs_sky_graph(step->scene, emission->path->pdf)) return false;
    *radiance = fmax(step->pool->graph_values[step->queued].xyz, 0.0f) * step->scene->layout->sky.color.xyz;
    return true;
}
#endif

INLINE void add_sky_emission(EmissionSum* emission) {
    const Lights lights = scene_lights(emission->step->scene);
    const Path* path = emission->path;
    intersect_distant_lights(&lights, emission->receiver, path->direction, path->pdf > 0.0f,
                             ray_towards_lights(emission->step, path), emission);
}

#ifdef LIGHT_PASSES
/// Tallies the sky and the suns along a ray that left a tallied vertex. Light samples alone tally the other lights,
/// since a ray that is blocked does not learn which emitter lay behind.
INLINE void tally_sky(const Step* step, const Path* path, bool arrives) {
    if (!(path->state & (PATH_CAUGHT | PATH_BEYOND)) && layer_of(step->pool, AOV_visibility) == NO_INDEX) return;
    EmissionSum sky = begin_emission_sum(step, path, 0, 0.0f);
    sky.is_tally_only = true;
    add_sky_emission(&sky);
    const float unshadowed = luminance(sky.sum);
    tally_light(step->pool, path->slot, path->state, arrives ? unshadowed : 0.0f, unshadowed);
}
#endif

INLINE void add_surface_emission(EmissionSum* emission, const SurfacePoint* point, float distance, float3 radiance) {
    const Path* path = emission->path;
    emission->surface_distance = distance;
    float light_pdf = 0.0f;
    if (path->pdf > 0.0f && point->surface->first_emitter != NO_INDEX) {
        const Lights lights = scene_lights(emission->step->scene);
        const uint emitter = point->surface->first_emitter + (point->triangle - point->surface->first_triangle);
        float3 wi = path->direction;
#ifdef CLEAR_GLASS
        if (path->state & PATH_BEHIND_GLASS) {
            wi = unit(point->position - emission->receiver.position);
            distance = dot(point->position - emission->receiver.position, wi);
        }
#endif
        light_pdf = triangle_light_pdf(&lights, emission->receiver, emitter, wi, distance);
    }
    add_emission(emission, fmax(radiance, 0.0f), light_pdf, point->material->light_group, INFINITY);
}
