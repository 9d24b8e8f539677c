// The boundary of a transparent solid: Walter et al. 2007, "Microfacet Models for Refraction through Rough Surfaces".
// Values leave out the change of radiance by 1 / eta^2.
#pragma once

#include "bsdf/fresnel.cl"
#include "bsdf/ggx.cl"
#include "bsdf/tables.cl"

typedef struct {
    /// Multiplies Fresnel's reflectance, unless that is total. What the strongest channel does not reflect is
    /// refracted.
    float3 specular;
    /// Multiplies what is reflected.
    float reflected;
    /// Multiplies what is refracted.
    float3 transmitted;
    /// Zero for smooth glass.
    float alpha;
    /// The far side's index of refraction over the near side's.
    float eta;
} Glass;

/// What one microfacet does with the light.
typedef struct {
    float3 reflected, transmitted;
    /// See scaled_refracted_cosine.
    float refracted_cosine;
    float reflection_probability;
} GlassSplit;

INLINE GlassSplit glass_split(Glass glass, float cosine) {
    GlassSplit split = {(float3)(glass.reflected), (float3)(0.0f), scaled_refracted_cosine(cosine, glass.eta), 1.0f};
    if (split.refracted_cosine > 0.0f) {
        const float3 fresnel =
            saturate3(glass.specular * fresnel_dielectric(cosine, split.refracted_cosine, glass.eta));
        split.reflected *= fresnel;
        split.transmitted = glass.transmitted * (1.0f - max3(fresnel));
        const float reflected = mean3(split.reflected);
        split.reflection_probability = approx_divide(reflected, fmax(reflected + mean3(split.transmitted), 1e-30f));
    }
    return split;
}

/// The light that leaves white glass after one bounce. Dividing by it makes up for the further bounces.
INLINE float glass_energy(__global const float* tables, Glass glass, float cosine) {
    if (glass.alpha == 0.0f) return 1.0f;
    const float2 energy = table_glass(tables, cosine, glass.alpha, glass.eta);
    return mix(energy.x, energy.y, max3(glass.specular));
}

INLINE LobeValue glass_eval(Glass glass, float3 wo, float3 wi) {
    if (glass.alpha == 0.0f) return lobe_value(0.0f, 0.0f);
    const bool reflects = wi.z > 0.0f;
    const float3 sum = wo + wi * (reflects ? 1.0f : glass.eta);
    const float inverse_length = approx_rsqrt(dot(sum, sum));
    const float3 h = sum * copysign(inverse_length, sum.z);
    // In a grazing reflection the directions nearly cancel, and rounding could give a product with h either sign.
    const float cos_o = reflects ? 0.5f * dot(sum, h) : dot(wo, h), cos_i = reflects ? cos_o : dot(wi, h);
    if (!(cos_o > 0.0f && cos_i * wi.z > 0.0f)) return lobe_value(0.0f, 0.0f);

    // A refraction crowds the directions by this much more than a reflection does.
    const float crowding = reflects ? 1.0f : -4.0f * cos_o * cos_i * sqr(glass.eta * inverse_length);
    const float2 alpha = glass.alpha;
    const float d = ggx_distribution(h, alpha) * crowding;
    const GlassSplit split = glass_split(glass, cos_o);
    const float probability = reflects ? split.reflection_probability : saturate(1.0f - split.reflection_probability);
    return lobe_value((reflects ? split.reflected : split.transmitted) * (d * ggx_masking(wo, wi, alpha)),
                      probability * d * ggx_reflection_density(wo, alpha, 1.0f));
}

/// `choice`, in [0, 1), decides between reflection and refraction once the microfacet is known.
INLINE BsdfSample glass_sample(Glass glass, float3 wo, CylinderPoint u, float choice) {
    const uint delta = glass.alpha == 0.0f ? BSDF_DELTA : 0u;
    float3 h = (float3)(0.0f, 0.0f, 1.0f);
    if (!delta) h = ggx_sample_visible_normal(wo, (float2)(glass.alpha), 1.0f, u);
    const float cosine = fmax(dot(wo, h), 0.0f);
    const GlassSplit split = glass_split(glass, cosine);
    if (choice < split.reflection_probability) {
        return lobe_sample(reflect_about(wo, h), BSDF_REFLECTED | delta,
                           split.reflected * approx_recip(split.reflection_probability));
    }
    const float3 wi = ((cosine - split.refracted_cosine) * h - wo) * approx_recip(glass.eta);
    BsdfSample sample = lobe_sample(wi, BSDF_TRANSMITTED | delta,
                                    split.transmitted * approx_recip(1.0f - split.reflection_probability));
    sample.eta = glass.eta;
    return sample;
}
