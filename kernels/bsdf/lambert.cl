// Ideal diffuse scattering, to either side.
#pragma once

#include "bsdf/lobe.cl"

/// For a wi on the lobe's side.
INLINE LobeValue lambert_eval(float3 color, float3 wi) {
    const float pdf = fabs(wi.z) * INV_PI;
    return lobe_value(color * pdf, pdf);
}

/// `flags` names the side. The weight is left to the caller.
INLINE BsdfSample lambert_sample(uint flags, CylinderPoint u) {
    const float3 wi = (float3)(u.azimuth * approx_sqrt(u.height), approx_sqrt(1.0f - u.height));
    return lobe_sample((flags & BSDF_REFLECTED) ? wi : other_side(wi), flags, 0.0f);
}
