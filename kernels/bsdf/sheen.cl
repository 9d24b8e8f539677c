// The glow of cloth at grazing angles: the distribution of Estevez and Kulla 2017, "Production Friendly Microfacet
// Sheen BRDF", with the visibility term of Neubelt and Pettineo 2013. Both are in KHR_materials_sheen.
#pragma once

#include "bsdf/lobe.cl"

typedef struct {
    float3 color;
    /// One over the square of the roughness.
    float exponent;
} Sheen;

#define SHEEN_PDF (0.5f * INV_PI)

/// For wi.z > 0.
INLINE LobeValue sheen_eval(Sheen sheen, float3 wo, float3 wi) {
    const float3 h = unit(wo + wi);
    const float sine2 = clamp(dot(h.xy, h.xy), 1e-20f, 1.0f);
    const float d = (2.0f + sheen.exponent) * (0.5f * INV_PI) * approx_exp2(0.5f * sheen.exponent * approx_log2(sine2));
    return lobe_value(sheen.color * approx_divide(d * wi.z, 4.0f * (wi.z + wo.z - wi.z * wo.z)), SHEEN_PDF);
}

/// Uniform over the hemisphere: the lobe is wide, and strongest near the horizon, which a cosine would neglect.
INLINE BsdfSample sheen_sample(CylinderPoint u) {
    return lobe_sample(sphere_point(u.azimuth, 1.0f - u.height), BSDF_REFLECTED, 0.0f);
}
