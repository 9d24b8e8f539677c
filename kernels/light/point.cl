// Points and spots without a radius.
#pragma once

#include "light/types.cl"

/// What a lamp sends against `wi`, with the falloff of KHR_lights_punctual if it is a spot.
INLINE float3 lamp_emission(LampPointer lamp, float3 wi) {
    const float4 axis = lamp->axis, emission = lamp->emission;
    return emission.xyz * sqr(saturate(emission.w - dot(axis.xyz, wi) * axis.w));
}

INLINE LightSample point_lamp_sample(LampPointer lamp, float3 position) {
    const float3 offset = lamp->position.xyz - position;
    const float distance2 = dot(offset, offset);
    const float inverse = approx_rsqrt(distance2);
    LightSample sample = no_light_sample();
    sample.wi = offset * inverse;
    sample.distance = distance2 * inverse;
    sample.radiance = lamp_emission(lamp, sample.wi) * sqr(inverse);
    sample.pdf = distance2 > 1e-24f ? 1.0f : 0.0f;
    sample.is_delta = true;
    return sample;
}
