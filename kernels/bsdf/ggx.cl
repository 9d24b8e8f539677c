// The GGX distribution of microfacet normals, with Smith's height-correlated masking (Heitz 2014, "Understanding the
// Masking-Shadowing Function in Microfacet-Based BRDFs").
#pragma once

#include "bsdf/lobe.cl"

/// A narrower lobe is a delta: rounding in a direction would be a fair part of its width.
#define GGX_MIN_ALPHA 5e-4f

/// alpha, or zero for a delta.
INLINE float ggx_alpha_or_delta(float alpha) { return alpha < GGX_MIN_ALPHA ? 0.0f : alpha; }

/// D. Written with h.xy, because 1 - h.z^2 has no digits left in a narrow lobe.
INLINE float ggx_distribution(float3 h, float2 alpha) {
    const float2 inverse = approx_recip(alpha);
    const float3 stretched = (float3)(h.xy * inverse, h.z);
    return INV_PI * inverse.x * inverse.y * sqr(approx_recip(dot(stretched, stretched)));
}

/// |w.z| (1 + 2 Lambda(w)).
INLINE float ggx_stretched_length(float3 w, float2 alpha) {
    const float3 stretched = (float3)(w.xy * alpha, w.z);
    return approx_sqrt(dot(stretched, stretched));
}

/// G2 / (4 wo.z).
INLINE float ggx_masking(float3 wo, float3 wi, float2 alpha) {
    const float cos_i = fabs(wi.z);
    return approx_divide(0.5f * cos_i,
                         cos_i * ggx_stretched_length(wo, alpha) + wo.z * ggx_stretched_length(wi, alpha));
}

/// A `bound` that leaves out many of the normals that reflect wo into the surface, and no others. Eto and Tokuyoshi
/// 2023, "Bounded VNDF Sampling for Smith-GGX Reflections".
INLINE float ggx_reflection_bound(float3 wo, float2 alpha) {
    const float alpha2 = sqr(fmin(alpha.x, alpha.y));
    const float s2 = sqr(1.0f + approx_sqrt(dot(wo.xy, wo.xy)));
    return approx_divide((1.0f - alpha2) * s2, s2 + alpha2 * sqr(wo.z));
}

/// Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with Spherical Caps". A `bound` of 1 samples them all.
INLINE float3 ggx_sample_visible_normal(float3 wo, float2 alpha, float bound, CylinderPoint u) {
    const float3 view = unit((float3)(wo.xy * alpha, wo.z));
    const float3 h = view + sphere_point(u.azimuth, 1.0f - u.height * (1.0f + bound * view.z));
    return unit_or((float3)(h.xy * alpha, fmax(h.z, 0.0f)), (float3)(0.0f, 0.0f, 1.0f));
}

/// The density of wo's reflection about a sampled normal, over D.
INLINE float ggx_reflection_density(float3 wo, float2 alpha, float bound) {
    return approx_divide(0.5f, bound * wo.z + ggx_stretched_length(wo, alpha));
}
