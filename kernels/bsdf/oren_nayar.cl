// Rough diffuse reflection that keeps its energy: Portsmouth, Kutz and Hill 2024, "EON: A Practical Energy-Preserving
// Rough Diffuse BRDF". It is a factor on Lambert's lobe, and is sampled by the cosine as that is.
#pragma once

#include "bsdf/lobe.cl"

// How much of the light that roughness takes from the first bounce comes back: at the horizon, and on average.
#define OREN_NAYAR_GRAZING (0.5f - 2.0f / (3.0f * PI))
#define OREN_NAYAR_MEAN (2.0f / 3.0f - 28.0f / (15.0f * PI))

typedef struct {
    /// The further bounces, for each unit that the first one loses of the light from wi.
    float3 multiple;
    /// From 0, which is Lambert, to 1.
    float roughness;
} OrenNayar;

/// The first bounce's albedo at normal incidence.
INLINE float oren_nayar_base(float roughness) { return approx_recip(1.0f + OREN_NAYAR_GRAZING * roughness); }

/// What a white surface loses in the first bounce, over its roughness and oren_nayar_base. This is the paper's fit.
INLINE float oren_nayar_loss(float cosine) {
    const float x = saturate(1.0f - cosine);
    const float regained = x * (0.0571085289f + x * (0.491881867f + x * (-0.332181442f + x * 0.0714429953f)));
    return fmax(OREN_NAYAR_GRAZING - regained, 0.0f);
}

INLINE float oren_nayar_mean_loss(float roughness) {
    return roughness * oren_nayar_base(roughness) * (OREN_NAYAR_GRAZING - OREN_NAYAR_MEAN);
}

INLINE OrenNayar make_oren_nayar(float3 color, float roughness, float3 wo) {
    const float lost = oren_nayar_mean_loss(roughness);
    const float3 kept = approx_divide(color * (1.0f - lost), 1.0f - color * lost);
    const OrenNayar lobe = {kept * (oren_nayar_loss(wo.z) / (OREN_NAYAR_GRAZING - OREN_NAYAR_MEAN)), roughness};
    return lobe;
}

/// Over Lambert's albedo.
INLINE float3 oren_nayar_albedo(OrenNayar lobe, float3 wo) {
    const float first = 1.0f - lobe.roughness * oren_nayar_base(lobe.roughness) * oren_nayar_loss(wo.z);
    return first + lobe.multiple * oren_nayar_mean_loss(lobe.roughness);
}

/// Over Lambert's value, for wi.z > 0.
INLINE float3 oren_nayar_factor(OrenNayar lobe, float3 wo, float3 wi) {
    const float facing = dot(wo.xy, wi.xy);
    const float first = facing > 0.0f ? approx_divide(facing, fmax(wo.z, wi.z)) : facing;
    const float3 factor = 1.0f + lobe.roughness * (first + lobe.multiple * oren_nayar_loss(wi.z));
    return fmax(factor, 0.0f) * oren_nayar_base(lobe.roughness);
}
