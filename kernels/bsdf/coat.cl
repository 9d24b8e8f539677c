// A clear varnish with a normal of its own, as in KHR_materials_clearcoat.
#pragma once

#include "bsdf/specular.cl"

/// Of an index of refraction of 1.5.
#define COAT_F0 0.04f

typedef struct {
    /// In the shading frame.
    float3 normal;
    float weight;
    /// Zero for a mirror.
    float alpha;
} Coat;

INLINE Specular coat_as_reflection(Coat coat) {
    const Specular lobe = {{(float3)(COAT_F0 * coat.weight), (float3)(coat.weight)}, (float2)(coat.alpha)};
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
