// Dispersion, as in KHR_materials_dispersion.
//
// Each path has one wavelength, which all of its rays and light samples refract with. Light that meets a dispersive
// interface is multiplied once by that wavelength's colour. The mean of those colours is white, so whatever does not
// depend on the wavelength keeps its value.
#pragma once

#include "math.cl"

/// In nanometres, at even steps of the random number. The density is about that of the sum of the three Rec. 709
/// matching functions, each without its negative lobes and with an area of 1.
__constant float wavelength_knots[9] = {415.0f, 442.0f, 463.0f, 504.0f, 537.0f, 566.0f, 590.0f, 615.0f, 655.0f};

/// For u in [0, 1).
INLINE float wavelength_of(float u) {
    const float place = 8.0f * u;
    const int knot = (int)place;
    return mix(wavelength_knots[knot], wavelength_knots[knot + 1], place - (float)knot);
}

/// Those matching functions over the density. Each channel owns a third of [0, 1), and fades evenly into the next.
INLINE float3 wavelength_color(float u) {
    const float past_blue = saturate(0.5f + 8.0f * (u - 1.0f / 3.0f));
    const float past_green = saturate(0.5f + 3.5f * (u - 2.0f / 3.0f));
    return 3.0f * (float3)(past_green, past_blue - past_green, 1.0f - past_blue);
}

/// Cauchy's formula, for two media at once so that equal ones stay equal. `ior` holds at 587.56 nm, and `dispersion` is
/// 20 over the Abbe number. An index of 1 or less stays as it is.
INLINE float2 dispersed_ior(float2 ior, float2 dispersion, float wavelength) {
    const float shift = (approx_divide(523655.0f, sqr(wavelength)) - 1.5168f) * (1.0f / 20.0f);
    const float2 shifted = ior + (ior - 1.0f) * (clamp(dispersion, 0.0f, 1000.0f) * shift);
    return select(ior, clamp(shifted, 1.0f, 1e6f), ior > 1.0f);
}
