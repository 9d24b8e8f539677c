// Suns, with or without an angle.
#pragma once

#include "light/spherical.cl"
#include "light/types.cl"

INLINE __global const SunLight* sun_at(const Lights* lights, uint index) {
    return ARENA(SunLight, lights->arena, lights->layout->suns) + index;
}

INLINE float3 towards_sun(const Lights* lights, __global const SunLight* sun) {
#ifdef MOTION_BLUR
    if (sun->track != NO_INDEX) {
        const Affine way = follow_track(lights->tracks, sun->track, lights->time);
        return unit_or(transform_vector(way, sun->direction.xyz), sun->direction.xyz);
    }
#endif
    return sun->direction.xyz;
}

/// About its irradiance, and 0 when all of it is below the receiver's horizon.
INLINE float sun_weight(const Lights* lights, __global const SunLight* sun, LightReceiver receiver) {
    const float cosine = saturate(dot(receiver.normal, towards_sun(lights, sun)) + sun->sin_radius);
    return sun->emission.w * (receives_from_all_sides(receiver) ? 1.0f : cosine);
}

INLINE float suns_weight(const Lights* lights, LightReceiver receiver) {
    float total = 0.0f;
#pragma unroll 1
    for (uint i = 0; i < lights->layout->sun_count; ++i) total += sun_weight(lights, sun_at(lights, i), receiver);
    return total;
}

/// `total` is suns_weight(), and positive. u.z chooses the sun.
INLINE LightSample suns_sample(const Lights* lights, LightReceiver receiver, float total, float3 u) {
    uint chosen = 0;
    float weight = total;
    if (lights->layout->sun_count > 1) {
        float rest = u.z * total;
#pragma unroll 1
        for (uint i = 0; i < lights->layout->sun_count && rest >= 0.0f; ++i) {
            const float candidate = sun_weight(lights, sun_at(lights, i), receiver);
            if (candidate > 0.0f) chosen = i, weight = candidate;
            rest -= candidate;
        }
    }

    __global const SunLight* sun = sun_at(lights, chosen);
    const float4 direction = (float4)(towards_sun(lights, sun), sun->direction.w);
    LightSample sample = no_light_sample();
    sample.wi = direction.xyz;
    sample.distance = INFINITY;
    sample.radiance = sun->emission.xyz;
    sample.pdf = approx_divide(weight, total);
    sample.is_delta = direction.w == 0.0f;
    sample.group = sun->group;
    if (!sample.is_delta) {
        sample.wi = cone_direction(direction.xyz, u.x * direction.w, u.y);
        sample.pdf *= cone_pdf(direction.w);
    }
    set_visibility(&sample, sun->hidden_from);
    return sample;
}

/// By the chord, since a cosine this near 1 has few digits left.
INLINE bool sun_covers(const Lights* lights, __global const SunLight* sun, float3 direction) {
    const float3 chord = direction - towards_sun(lights, sun);
    return dot(chord, chord) < 2.0f * sun->direction.w;
}
