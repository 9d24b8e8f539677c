// Spheres, and points and spots with a radius. They shine inwards too, so one that cuts a wall leaves no dark disc.
// With soft falloff, it is instead the disc through the centre that faces the receiver.
#pragma once

#include "light/point.cl"
#include "light/spherical.cl"

INLINE bool has_soft_falloff(LampPointer lamp) { return lamp->half_x.w != 0.0f; }

/// 1 - cos of the cone that it fills: 2 from inside.
INLINE float sphere_versine(LampPointer lamp, float3 position) {
    const float3 offset = lamp->position.xyz - position;
    const float radius2 = sqr(lamp->position.w);
    const float sine2 = radius2 / (dot(offset, offset) + (has_soft_falloff(lamp) ? radius2 : 0.0f));
    return sine2 < 1.0f ? sine2 / (1.0f + safe_sqrt(1.0f - sine2)) : 2.0f;
}

/// Where a ray first meets a sphere, given how far along it the centre lies and the square of how far beside it.
INLINE float sphere_crossing(float radius, float along, float beside2) {
    const float half_chord = safe_sqrt(sqr(radius) - beside2);
    return along > half_chord ? along - half_chord : along + half_chord;
}

INLINE float sphere_lamp_pdf(LampPointer lamp, float3 position) {
    return usable_light_pdf(cone_pdf(sphere_versine(lamp, position)));
}

INLINE LightSample sphere_lamp_sample(LampPointer lamp, float3 position, float2 u) {
    const float4 sphere = lamp->position;
    const float3 offset = sphere.xyz - position;
    const float distance2 = dot(offset, offset);
    const float versine = u.x * sphere_versine(lamp, position);
    LightSample sample = no_light_sample();
    sample.wi = cone_direction(unit_or(offset, (float3)(0.0f, 0.0f, 1.0f)), versine, u.y);
    sample.distance = sphere_crossing(sphere.w, dot(offset, sample.wi), distance2 * versine * (2.0f - versine));
    sample.normal = sample.wi * sample.distance - offset;
    if (has_soft_falloff(lamp)) {
        sample.distance = safe_sqrt(distance2) / fmax(1.0f - versine, 1e-6f);
        sample.normal = -offset;
    }
    sample.radiance = lamp_emission(lamp, sample.wi);
    sample.pdf = sample.distance > 0.0f ? sphere_lamp_pdf(lamp, position) : 0.0f;
    return sample;
}

/// Whether a point of the sphere can be sampled from `position`.
INLINE bool sphere_lamp_shows(LampPointer lamp, float3 position, float3 point) {
    return has_soft_falloff(lamp) || dot(point - lamp->position.xyz, position - point) >= 0.0f ||
           sphere_versine(lamp, position) == 2.0f;
}

/// Not positive for a miss.
INLINE float sphere_lamp_distance(LampPointer lamp, float3 receiver, float3 origin, float3 direction) {
    const float4 sphere = lamp->position;
    const float3 offset = sphere.xyz - origin;
    if (has_soft_falloff(lamp)) {
        const float3 away = sphere.xyz - receiver;
        const float met = dot(offset, away) / dot(direction, away);
        const float3 from_centre = direction * met - offset;
        return dot(from_centre, from_centre) < sqr(sphere.w) ? met : 0.0f;
    }
    const float along = dot(offset, direction);
    const float3 beside = offset - direction * along;
    return dot(beside, beside) < sqr(sphere.w) ? sphere_crossing(sphere.w, along, dot(beside, beside)) : 0.0f;
}
