// GGX reflection with Schlick's Fresnel term. That term is linear in its two ends, so one lobe holds any weighted sum
// of metal and dielectric reflection.
#pragma once

#include "bsdf/fresnel.cl"
#include "bsdf/ggx.cl"
#include "bsdf/tables.cl"

/// At normal and at grazing incidence on a microfacet.
typedef struct {
    float3 f0, f90;
} Reflectance;

typedef struct {
    Reflectance reflectance;
    /// Zero for a mirror.
    float2 alpha;
} Specular;

INLINE Reflectance reflectance_between(float3 f0, float3 f90) {
    const Reflectance reflectance = {f0, f90};
    return reflectance;
}

INLINE Reflectance reflectance_scaled(Reflectance reflectance, float3 scale) {
    return reflectance_between(reflectance.f0 * scale, reflectance.f90 * scale);
}

INLINE Reflectance reflectance_sum(Reflectance a, Reflectance b) {
    return reflectance_between(a.f0 + b.f0, a.f90 + b.f90);
}

INLINE float3 reflectance_at(Reflectance reflectance, float cosine) {
    return mix(reflectance.f0, reflectance.f90, schlick_weight(cosine));
}

/// The light that one bounce returns when every microfacet is a perfect mirror (x), and the part of it that f90
/// governs (y).
INLINE float2 specular_energy(__global const float* tables, float cosine, float alpha) {
    if (alpha == 0.0f) return (float2)(1.0f, schlick_weight(cosine));
    return table_ggx(tables, cosine, alpha);
}

INLINE float3 specular_albedo(Reflectance reflectance, float2 energy) {
    return reflectance.f0 * (energy.x - energy.y) + reflectance.f90 * energy.y;
}

/// Scales the lobe to make up for the light that bounces between microfacets (Turquin 2019, "Practical Multiple
/// Scattering Compensation for Microfacet Models"). Each further bounce keeps the mean reflectance: a geometric series.
INLINE Reflectance specular_compensated(Reflectance reflectance, float2 energy) {
    const float3 mean = mix(reflectance.f0, reflectance.f90, 1.0f / 21.0f);
    return reflectance_scaled(reflectance, approx_recip(1.0f - mean * (1.0f - energy.x)));
}

INLINE LobeValue specular_eval(Specular lobe, float3 wo, float3 wi) {
    if (lobe.alpha.x == 0.0f || wi.z <= 0.0f) return lobe_value(0.0f, 0.0f);
    const float3 h = unit(wo + wi);
    const float d = ggx_distribution(h, lobe.alpha);
    return lobe_value(reflectance_at(lobe.reflectance, dot(wo, h)) * (d * ggx_masking(wo, wi, lobe.alpha)),
                      d * ggx_reflection_density(wo, lobe.alpha, ggx_reflection_bound(wo, lobe.alpha)));
}

INLINE BsdfSample specular_sample(Specular lobe, float3 wo, CylinderPoint u) {
    if (lobe.alpha.x == 0.0f) {
        return lobe_sample((float3)(-wo.xy, wo.z), BSDF_REFLECTED | BSDF_DELTA, reflectance_at(lobe.reflectance, wo.z));
    }
    const float3 h = ggx_sample_visible_normal(wo, lobe.alpha, ggx_reflection_bound(wo, lobe.alpha), u);
    return lobe_sample(reflect_about(wo, h), BSDF_REFLECTED, 0.0f);
}
