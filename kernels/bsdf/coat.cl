// A varnish with a normal of its own, as in KHR_materials_clearcoat, and with an index and a tint, as in Cycles.
#pragma once

#include "bsdf/specular.cl"

typedef struct {
    /// In the shading frame.
    float3 normal;
    /// As in Reflectance.
    float f0, f90;
    /// Zero for a mirror.
    float alpha;
} Coat;

/// Schlick's term reflects everything at the horizon, even at an index of 1. So below 1.5 that end is lowered, by a fit
/// that keeps the mean of Fresnel's reflectance over the hemisphere.
INLINE Reflectance coat_reflectance(float ior) {
    const float shortfall = saturate(3.0f - 2.0f * ior);
    return reflectance_between(fresnel_f0(ior, 1.0f), 1.0f - sqr(shortfall) * shortfall);
}

/// `tint` is the transmittance at normal incidence. A slanting view has a longer way through the coat.
INLINE float3 coat_transmittance(float3 tint, float ior, float cosine) {
    const float way = approx_divide(ior, fmax(scaled_refracted_cosine(cosine, ior), 1e-3f));
    return fmin(approx_exp2(way * approx_log2(fmax(tint, 1e-30f))), 1.0f);
}

INLINE Specular coat_as_reflection(Coat coat) {
    const Specular lobe = {{(float3)(coat.f0), (float3)(coat.f90)}, (float2)(coat.alpha)};
    return lobe;
}

INLINE LobeValue coat_eval(Coat coat, float3 wo, float3 wi) {
    const Basis frame = basis_around(coat.normal);
    return specular_eval(coat_as_reflection(coat), view_in(frame, wo), to_local(frame, wi));
}

INLINE BsdfSample coat_sample(Coat coat, float3 wo, CylinderPoint u) {
    const Basis frame = basis_around(coat.normal);
    BsdfSample sample = specular_sample(coat_as_reflection(coat), view_in(frame, wo), u);
    sample.wi = to_world(frame, sample.wi);
    return sample;
}
