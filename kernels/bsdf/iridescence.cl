// Interference in a thin film: Belcour and Barla 2017, "A Practical Extension to Microfacet Theory for the Modeling of
// Varying Iridescence", with Schlick's term at each interface and two orders, as in KHR_materials_iridescence.
#pragma once

#include "bsdf/fresnel.cl"
#include "bsdf/lobe.cl"

/// What does not depend on the material beneath the film.
typedef struct {
    float ior;
    /// The reflectance of the film's top.
    float top;
    /// Of the ray within the film.
    float cosine;
    /// The colours of the fringes of one and of two round trips.
    float3 first, second;
} ThinFilm;

/// The mean of cos(2 pi path / wavelength) under the eye's response, in Rec. 709. `path` is in nanometres.
INLINE float3 fringe_color(float path) {
    // The paper's Gaussian fit to CIE X, Y, Z and X's second peak, over wave numbers in 1 / nm.
    const float4 area = (float4)(0.84659f, 1.00022f, 1.00113f, 0.15387f);
    const float4 centre = (float4)(1.6810e-3f, 1.7953e-3f, 2.2084e-3f, 2.2399e-3f);
    const float4 spread = (float4)(4.3278e-9f, 9.3046e-9f, 6.6121e-9f, 4.5282e-9f);
    const float4 turns = centre * path;
    const float4 peaks =
        area * approx_cos(2.0f * PI * (turns - rint(turns))) * approx_exp(-sqr(2.0f * PI * path) * spread);
    const float3 xyz = (float3)(peaks.x + peaks.w, peaks.yz);
    // The rows are scaled so that a flat spectrum is white.
    return (float3)(dot(xyz, (float3)(2.68966f, -1.27586f, -0.41379f)),
                    dot(xyz, (float3)(-1.02211f, 1.97829f, 0.04382f)),
                    dot(xyz, (float3)(0.06122f, -0.22449f, 1.16327f)));
}

/// For light that arrives at `cosine`. `ior` is at least 1, and `thickness` is in nanometres.
INLINE ThinFilm thin_film(float ior, float thickness, float cosine) {
    const float refracted = scaled_refracted_cosine(cosine, ior);
    const float path = 2.0f * thickness * refracted;
    const ThinFilm film = {ior, mix(fresnel_f0(ior, 1.0f), 1.0f, schlick_weight(cosine)), approx_divide(refracted, ior),
                           fringe_color(path), fringe_color(2.0f * path)};
    return film;
}

/// Of the film on a material that reflects `f0` when it is bare.
INLINE float3 thin_film_reflectance(ThinFilm film, float3 f0) {
    const float3 bare = approx_sqrt(fmin(f0, 0.9999f));
    const float3 base_ior = approx_divide(1.0f + bare, 1.0f - bare);
    const float3 amplitude = approx_divide(base_ior - film.ior, base_ior + film.ior);
    const float3 bottom = mix(amplitude * amplitude, (float3)(1.0f), schlick_weight(film.cosine));
    const float3 round_trip = fmin(film.top * bottom, 0.9999f);
    const float through = 1.0f - film.top;
    const float3 returned = approx_divide(sqr(through) * bottom, 1.0f - round_trip);
    // A base denser than the film turns the phase by half a wave.
    const float3 ratio = copysign(approx_sqrt(round_trip), -amplitude);
    const float3 fringes = 2.0f * (returned - through) * ratio * (film.first + ratio * film.second);
    return saturate3(film.top + returned + fringes);
}
