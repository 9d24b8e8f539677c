// Henyey and Greenstein's phase function. g > 0 scatters forwards; wo points back along the ray.
#pragma once

#include "math.cl"

/// At 1 the function is a delta.
#define PHASE_MAX_G 0.999f

/// Also the density of phase_sample.
INLINE float phase_eval(float g, float3 wo, float3 wi) {
    g = clamp(g, -PHASE_MAX_G, PHASE_MAX_G);
    // The square of its length is 1 + g^2 + 2 g dot(wo, wi), which cancels in the peak when it is written out.
    const float3 sum = wi + g * wo;
    const float inverse_length = approx_rsqrt(dot(sum, sum));
    return 0.25f * INV_PI * (1.0f - g * g) * sqr(inverse_length) * inverse_length;
}

INLINE float3 phase_sample(float g, float3 wo, float2 u) {
    g = clamp(g, -PHASE_MAX_G, PHASE_MAX_G);
    // One minus the cosine to the lobe's axis: the inverse of the distribution, arranged so as not to divide by g.
    const float strength = fabs(g);
    const float ratio = approx_divide(1.0f - strength, 1.0f + strength - 2.0f * strength * u.y);
    const float versine = fmin(2.0f * u.y * sqr(ratio) * (1.0f + strength - strength * u.y), 2.0f);
    const float3 wi = (float3)(circle_point(u.x) * safe_sqrt(versine * (2.0f - versine)), 1.0f - versine);
    return to_world(basis_around(g < 0.0f ? wo : -wo), wi);
}
