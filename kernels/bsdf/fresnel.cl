// How much light a smooth interface reflects.
#pragma once

#include "math.cl"

/// At normal incidence, between two indices of refraction.
INLINE float fresnel_f0(float ior, float other_ior) { return sqr(approx_divide(ior - other_ior, ior + other_ior)); }

/// Schlick's blend from the reflectance at normal incidence to that at grazing incidence.
INLINE float schlick_weight(float cosine) {
    const float x = saturate(1.0f - cosine);
    return sqr(sqr(x)) * x;
}

/// eta times the cosine of the refracted ray, or zero for total internal reflection. eta is far over near.
INLINE float scaled_refracted_cosine(float cosine, float eta) { return safe_sqrt((sqr(eta) - 1.0f) + sqr(cosine)); }

/// Exact, for unpolarised light. `refracted` is scaled_refracted_cosine(cosine, eta), and positive.
INLINE float fresnel_dielectric(float cosine, float refracted, float eta) {
    const float scaled = sqr(eta) * cosine;
    return 0.5f * (fresnel_f0(cosine, refracted) + fresnel_f0(scaled, refracted));
}
