// The light that a connection brings along a way that has been found.
#pragma once

#include "glass/search.cl"
#include "integrator/scatter.cl"

/// What the light sends back along the beam, in the measure of the straight sample.
INLINE float3 light_along_way(const Scene* scene, const LightSample* sample, const Beam* beam, float spread) {
    if (!beam->is_refracted) return sampled_radiance(scene, sample);
    if (sample->distance == INFINITY) return sample->radiance / spread;

    const Lights lights = scene_lights(scene);
    float3 radiance;
    bool has_two_sides = false;
    if (sample->triangle == NO_INDEX) {
        Lamp moved;
        radiance =
            lamp_radiance(&lights, lamp_at(&lights, sample->instance, &moved), beam->direction, sample->barycentrics);
        if (sample->is_delta) return radiance / spread;
    } else {
        radiance = sampled_radiance(scene, sample);
        has_two_sides =
            material_of(scene, surface_at(scene, sample->instance & ~EMITTER_SWAPPED))->flags & MATERIAL_DOUBLE_SIDED;
    }
    const float slant = dot(sample->normal, beam->direction) / dot(sample->normal, sample->wi);
    if (!(fabs(slant) < INFINITY)) return 0.0f;
    return radiance * (has_two_sides ? fabs(slant) : fmax(slant, 0.0f)) * (sqr(sample->distance) / spread);
}

typedef struct {
    /// What it brings to the picture, and (w) to the tally of direct light.
    float4 light;
#ifdef LIGHT_PASSES
    LightTag tag;
#endif
} Way;

/// Leaves the way's light as it is where there is none.
INLINE void weigh_way(const Step* step, __global const Connection* connection, const Beam* beam, const Search* search,
                      Way* way) {
    const Vertex vertex = connection->vertex;
    const LightSample sample = connection->sample;
    // The light is seen or not by the last ray of a path that goes this way.
    if (reads_ray_kinds(step->scene) && beam->is_transmitted && sample.hidden_from & RAY_TRANSMISSION) return;
    const BsdfValue value = lit_lobes(step->scene, scattering_value(&vertex, -connection->direction, search->aim),
                                      beam->is_transmitted ? 0 : sample.hidden_from);
    // A path that went this way would have found the lens blurred, and sampled the light from there.
    if (beam->met_lens && glossy_blur(step->frame, fmin(connection->least_pdf, value.pdf)) > 0.0f) return;
    // Or it would have found the glass as rough as it is.
    if (beam->is_smoothed && !(value.pdf < BLUR_HIDING_PDF)) return;

    float3 passed = beam->passed;
#ifdef FULL_SHADING
    if (beam->is_dispersed && !connection->path.is_spectral)
        passed *= wavelength_color(sample_spectrum(connection->path.sampler));
#endif
    const float3 light = connection->throughput * light_sample_weight(&vertex, &sample, value) * passed *
                         light_along_way(step->scene, &sample, beam, search->spread);
    way->light = (float4)(light, 0.0f);
#ifdef LIGHT_PASSES
    way->tag = record_light_sample(step, connection->path.slot, connection->state, &vertex, &sample, value, light);
    // Paths tally their share of refracted light themselves.
    way->light.w = beam->is_refracted ? luminance(light) : way->tag.unshadowed;
    if (connection->state & PATH_CAUGHT) way->light.xyz = 0.0f;
#endif
}

INLINE void deliver_way(const Step* step, __global const Connection* connection, const Way* way, float count) {
    const float4 light = way->light * count;
    if (!(max3(light.xyz) + light.w > 0.0f)) return;
    const uint slot = connection->path.slot;
    const float3 gained = clamp_indirect_light(step->frame, light.xyz, path_bounces(connection->state) + 1);
    step->pool->slots[slot].radiance += (float4)(gained, 0.0f);
#ifdef LIGHT_PASSES
    add_sample_to_passes(step->pool, slot, way->tag, gained, light.w);
#endif
}

/// Gives a path the contested light that no search has found.
INLINE void award_contest(const Step* step, __global const Connection* connection) {
    const uint slot = connection->path.slot;
    const uint bounces = path_bounces(passage_of(step->pool, slot)->state);
    const float3 gained = record_emission(step, slot, connection->state, bounces, connection->throughput,
                                          connection->sample.group, false, true);
    step->pool->slots[slot].radiance += (float4)(gained, 0.0f);
}
