// Light that a path's ray finds by itself: emissive surfaces, lamps and the sky.
#pragma once

#include "geometry/surface_point.cl"
#include "integrator/passes.cl"
#include "integrator/path.cl"
#include "light/lights.cl"
#include "medium/medium.cl"

INLINE Lights scene_lights(const Scene* scene) {
    const Lights lights = {&scene->layout->lights, scene->lights, &scene->layout->sky, scene->sky,
                           scene->lookup,          scene->time};
    return lights;
}

/// Veach's power heuristic, for the strategy that made the sample with `pdf` > 0.
INLINE float mis_weight(float pdf, float other_pdf) { return native_recip(1.0f + sqr(native_divide(other_pdf, pdf))); }

INLINE LightReceiver light_receiver(float3 position, uint normal) {
    const LightReceiver receiver = {position, normal == NO_DIRECTION ? (float3)(0.0f) : decode_direction(normal)};
    return receiver;
}

struct LightSink {
    const Path* path;
    /// What the ray crosses, and from how far on its lamps have not been counted yet.
    const Medium* medium;
    float counted;
    /// The light of this step.
    float3 sum;
#ifdef LIGHT_PASSES
    /// Null where the light is only measured.
    const Pool* pool;
    /// The AOV for light that the camera itself sees.
    uint seen_as;
#endif
};

INLINE LightSink light_sink(const Pool* pool, const Path* path, const Medium* medium, float counted) {
    LightSink sink = {path, medium, counted, (float3)(0.0f)};
#ifdef LIGHT_PASSES
    sink.pool = pool;
    sink.seen_as = AOV_emission;
#endif
    return sink;
}

INLINE void light_met(LightSink* sink, float3 radiance, float light_pdf, uint group, float distance) {
    const Path* path = sink->path;
#ifdef FULL_SHADING
    if (distance <= sink->counted) return;
    if (distance < INFINITY) radiance *= transmittance(sink->medium, distance);
#endif
    const float weight = path->pdf > 0.0f ? mis_weight(path->pdf, light_pdf) : 1.0f;
#ifdef LIGHT_PASSES
    if (sink->pool) {
        if (path->state & PATH_CAUGHT) return;
        const uint scattered_as = path_bounces(path->state) <= 1 ? AOV_direct : AOV_indirect;
        share_light(sink->pool, path->slot, path->throughput * radiance * weight,
                    path->state & PATH_FROM_CAMERA ? sink->seen_as : scattered_as, group, SHARES_OF_PATH);
    }
#endif
    sink->sum += path->throughput * radiance * weight;
}

#ifdef FULL_SHADING
/// Call it before the path's throughput crosses the medium.
INLINE void gather_lamps(const Scene* scene, LightSink* sink, float distance) {
    const Lights lights = scene_lights(scene);
    const Path* path = sink->path;
    meet_lamps(&lights, light_receiver(path->origin, path->receiver_normal), path->origin, path->direction, distance,
               path->pdf > 0.0f, path->state & PATH_FROM_CAMERA, sink);
}
#endif

INLINE void gather_sky(const Scene* scene, LightSink* sink) {
    const Lights lights = scene_lights(scene);
    const Path* path = sink->path;
#ifdef LIGHT_PASSES
    sink->seen_as = AOV_background;
#endif
    meet_distant_lights(&lights, light_receiver(path->origin, path->receiver_normal), path->direction, path->pdf > 0.0f,
                        path->state & PATH_FROM_CAMERA, sink);
}

#ifdef LIGHT_PASSES
/// Tallies the sky and the suns along a path's first bounce. Light samples alone tally the other lights, since a ray
/// that is blocked does not learn which emitter lay behind.
INLINE void tally_sky(const Scene* scene, const Pool* pool, const Path* path, bool arrives) {
    if (!(path->state & PATH_CAUGHT) && layer_of(pool, AOV_visibility) == NO_INDEX) return;
    LightSink sky = light_sink(0, path, 0, 0.0f);
    gather_sky(scene, &sky);
    const float unshadowed = luminance(sky.sum);
    tally_light(pool, path->slot, path->state, arrives ? unshadowed : 0.0f, unshadowed);
}
#endif

INLINE void gather_emission(const Scene* scene, LightSink* sink, const SurfacePoint* point, float distance,
                            float3 radiance) {
    const Path* path = sink->path;
    float light_pdf = 0.0f;
    if (path->pdf > 0.0f && point->surface->first_emitter != NO_INDEX) {
        const Lights lights = scene_lights(scene);
        const uint emitter = point->surface->first_emitter + (point->triangle - point->surface->first_triangle);
        light_pdf = triangle_light_pdf(&lights, light_receiver(path->origin, path->receiver_normal), emitter,
                                       path->direction, distance);
    }
    light_met(sink, fmax(radiance, 0.0f), light_pdf, point->material->light_group, INFINITY);
}
