// Transmission through a thin sheet, which blurs light but does not bend it: a reflection, mirrored to the far side.
#pragma once

#include "bsdf/specular.cl"

INLINE Specular sheet_as_reflection(float3 color, float alpha) {
    const Specular lobe = {{color, color}, (float2)(alpha)};
    return lobe;
}

INLINE LobeValue sheet_eval(float3 color, float alpha, float3 wo, float3 wi) {
    return specular_eval(sheet_as_reflection(color, alpha), wo, other_side(wi));
}

INLINE BsdfSample sheet_sample(float3 color, float alpha, float3 wo, CylinderPoint u) {
    const BsdfSample mirrored = specular_sample(sheet_as_reflection(color, alpha), wo, u);
    return lobe_sample(other_side(mirrored.wi), BSDF_TRANSMITTED | (mirrored.flags & BSDF_DELTA), color);
}
