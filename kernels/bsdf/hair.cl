// Chiang et al. 2016, "A Practical and Controllable Hair and Fur Model for Production Path Tracing".
//
// A strand is a rough, absorbing cylinder, which the view meets at an offset from its axis. Light leaves after crossing
// it p times: R, TT, TRT, and one lobe for all the rest. Each lobe is an attenuation times two densities, one in the
// inclination to the strand and one in the azimuth around it. A sample chooses a lobe by its mean attenuation, and then
// follows both densities exactly, so the weight of a strand that absorbs nothing is 1.
#pragma once

#include "bsdf/fresnel.cl"
#include "bsdf/lobe.cl"
#include "material/values.cl"

#ifdef FULL_SHADING

#define HAIR_LOBES 4
#define HAIR_MIN_ROUGHNESS 0.005f

typedef struct {
    /// From the root to the tip, in the shading frame.
    float3 along;
    /// Of one crossing.
    float3 transmittance;
    /// Multiplies all lobes.
    float light;
    float fresnel;
    /// Around the strand: the angle of incidence, and that of refraction.
    float incidence, refraction;
    /// In the inclination: those of R and of the others' base.
    float coat_variance, variance;
    /// Of the logistic distribution in the azimuth.
    float scale;
    /// The sine of the angle by which the cuticle's scales lean towards the root.
    float tilt;
} Hair;

/// The paper's equation 9, which relates the colour of a mass of strands to their absorption.
INLINE float hair_color_fit(const MaterialValues* values) {
    const float x = saturate(values->hair_radial_roughness);
    return 5.969f + x * (-0.215f + x * (2.532f + x * (-10.73f + x * (5.574f + x * 0.245f))));
}

/// For each radius. The pigments' spectra, and the scale of the melanin, are Blender's.
INLINE float3 hair_absorption(const MaterialValues* values) {
    const float3 root = approx_log(clamp(values->hair_color, 1e-30f, 1.0f)) * approx_recip(hair_color_fit(values));
    const float melanin = fmax(-approx_log(clamp(1.0f - values->hair_melanin, 1e-4f, 1.0f)), 0.0f);
    const float3 pigment =
        mix((float3)(0.506f, 0.841f, 1.653f), (float3)(0.343f, 0.733f, 1.924f), saturate(values->hair_redness));
    return root * root + melanin * pigment + clamp(values->hair_absorption, 0.0f, 1e6f);
}

/// The colour of a mass of such strands.
INLINE float3 hair_albedo(const MaterialValues* values) {
    return approx_exp(-approx_sqrt(hair_absorption(values)) * hair_color_fit(values));
}

/// Equation 7.
INLINE float hair_variance(float roughness) {
    const float x = fmax(roughness, HAIR_MIN_ROUGHNESS), fourth = sqr(sqr(x));
    return sqr(0.726f * x + 0.812f * sqr(x) + 3.7f * sqr(sqr(fourth)) * fourth);
}

/// Equation 8, times sqrt(pi / 8).
INLINE float hair_logistic_scale(float roughness) {
    const float x = fmax(roughness, HAIR_MIN_ROUGHNESS), fourth = sqr(sqr(x));
    return 0.626657069f * (0.265f * x + sqr(x) * (1.194f + 5.372f * sqr(sqr(fourth)) * fourth));
}

/// The cosine and the sine of a direction's inclination to the plane across the strand.
INLINE float2 hair_inclination(float3 along, float3 w) {
    return (float2)(approx_length(cross(along, w)), dot(along, w));
}

/// `offset` runs from -1 to 1 across the strand, towards cross(along, wo).
INLINE Hair make_hair(const MaterialValues* values, float3 along, float offset, float3 wo, float light) {
    const float ior = clamp(values->hair_ior, 1.001f, 100.0f), h = clamp(offset, -1.0f, 1.0f);
    const float2 view = hair_inclination(along, wo);
    const float cosine = view.x * safe_sqrt(1.0f - h * h);
    // The index times the cosine of the refracted ray's inclination.
    const float inclined = scaled_refracted_cosine(view.x, ior);
    const float refracted_sine = h * approx_divide(view.x, inclined);
    const float crossing = 2.0f * safe_sqrt(1.0f - sqr(refracted_sine)) * approx_divide(ior, inclined);
    const float roughness = saturate(values->hair_roughness);
    const Hair hair = {along,
                       approx_exp(-hair_absorption(values) * crossing),
                       light,
                       fmin(fresnel_dielectric(cosine, scaled_refracted_cosine(cosine, ior), ior), 0.999f),
                       asin(h),
                       asin(refracted_sine),
                       hair_variance(roughness * (1.0f - saturate(values->hair_coat))),
                       hair_variance(roughness),
                       hair_logistic_scale(saturate(values->hair_radial_roughness)),
                       approx_sin(clamp(values->hair_offset, -0.5f * PI, 0.5f * PI))};
    return hair;
}

/// The sum over the lobes, without `light`.
INLINE float3 hair_total_attenuation(Hair hair) {
    const float f = hair.fresnel;
    return f + sqr(1.0f - f) * hair.transmittance * approx_recip(1.0f - f * hair.transmittance);
}

INLINE float3 hair_attenuation(Hair hair, uint p) {
    if (p == 0) return hair.fresnel;
    const float3 through = sqr(1.0f - hair.fresnel) * hair.transmittance, turn = hair.fresnel * hair.transmittance;
    if (p == 1) return through;
    return p == 2 ? through * turn : through * turn * turn * approx_recip(1.0f - turn);
}

INLINE float hair_lobe_variance(Hair hair, uint p) {
    return p == 0 ? hair.coat_variance : hair.variance * (p == 1 ? 0.25f : 4.0f);
}

/// Cosines and sines of two angles to those of their sum.
INLINE float2 add_angles(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

/// The inclination about which a lobe lies. The scales move R by twice their angle towards the root, and TT and TRT by
/// once and four times that angle towards the tip.
INLINE float2 hair_lobe_inclination(Hair hair, uint p, float2 view) {
    const float2 once = (float2)(safe_sqrt(1.0f - sqr(hair.tilt)), hair.tilt), twice = add_angles(once, once);
    float2 shift = (float2)(twice.x, -twice.y);
    if (p > 0) shift = p == 1 ? once : p == 2 ? add_angles(twice, twice) : (float2)(1.0f, 0.0f);
    const float2 moved = add_angles((float2)(view.x, -view.y), shift);
    return (float2)(fabs(moved.x), moved.y);
}

/// The azimuth about which a lobe lies, from wo's.
INLINE float hair_lobe_azimuth(Hair hair, uint p) { return 2.0f * hair.incidence + p * (PI - 2.0f * hair.refraction); }

/// exp(-x) I0(x), within 5e-7 of itself. Abramowitz and Stegun, 9.8.1 and 9.8.2.
INLINE float scaled_bessel_i0(float x) {
    if (x < 3.75f) {
        const float t = sqr(x * (1.0f / 3.75f));
        const float high = 1.2067492f + t * (0.2659732f + t * (0.0360768f + t * 0.0045813f));
        return approx_exp(-x) * (1.0f + t * (3.5156229f + t * (3.0899424f + t * high)));
    }
    const float t = approx_divide(3.75f, x);
    const float high = 0.00916281f + t * (-0.02057706f + t * (0.02635537f + t * (-0.01647633f + t * 0.00392377f)));
    return approx_rsqrt(x) * (0.39894228f + t * (0.01328592f + t * (0.00225319f + t * (-0.00157565f + t * high))));
}

/// d'Eon's density in the sine of the inclination, written so that nothing overflows or cancels for a narrow lobe.
INLINE float hair_inclination_pdf(float2 centre, float2 inclination, float variance) {
    const float sharpness = approx_recip(variance);
    const float2 apart = inclination - centre;
    return approx_exp(-0.5f * sharpness * dot(apart, apart)) * scaled_bessel_i0(sharpness * centre.x * inclination.x) *
           approx_divide(sharpness, 1.0f - approx_exp(-2.0f * sharpness));
}

/// The share of the logistic distribution that lies between -pi and pi.
INLINE float logistic_within_turn(float scale) {
    const float tail = approx_exp(approx_divide(-PI, scale));
    return approx_divide(1.0f - tail, 1.0f + tail);
}

INLINE float hair_azimuth_pdf(float from_centre, float scale) {
    const float angle = from_centre - 2.0f * PI * floor(from_centre * (0.5f * INV_PI) + 0.5f);
    const float falloff = approx_exp(approx_divide(-fabs(angle), scale));
    return approx_divide(falloff, scale * sqr(1.0f + falloff) * logistic_within_turn(scale));
}

/// x has the azimuth of wo, and z runs along the strand.
INLINE Basis hair_basis(Hair hair, float3 wo) {
    const float3 side = unit_or(cross(hair.along, wo), basis_around(hair.along).y);
    const Basis basis = {cross(side, hair.along), side, hair.along};
    return basis;
}

INLINE LobeValue hair_eval(Hair hair, float3 wo, float3 wi) {
    const float2 view = hair_inclination(hair.along, wo);
    const float3 local_wi = to_local(hair_basis(hair, wo), wi);
    const float2 inclination = (float2)(approx_length(local_wi.xy), local_wi.z);
    const float azimuth = atan2(local_wi.y, local_wi.x);
    float3 sum = 0.0f;
#pragma unroll 1
    for (uint p = 0; p < HAIR_LOBES; ++p) {
        const float around =
            p + 1 < HAIR_LOBES ? hair_azimuth_pdf(azimuth - hair_lobe_azimuth(hair, p), hair.scale) : 0.5f * INV_PI;
        sum += hair_attenuation(hair, p) * around *
               hair_inclination_pdf(hair_lobe_inclination(hair, p, view), inclination, hair_lobe_variance(hair, p));
    }
    return lobe_value(hair.light * sum, approx_divide(mean3(sum), mean3(hair_total_attenuation(hair))));
}

/// The lobes cover the whole sphere. `u` chooses one, and what is left of it gives the azimuth.
INLINE BsdfSample hair_sample(Hair hair, float3 wo, CylinderPoint point, float u) {
    float rest = u * mean3(hair_total_attenuation(hair)), share = hair.fresnel;
    uint p = 0;
#pragma unroll 1
    while (p + 1 < HAIR_LOBES && rest >= share) {
        rest -= share;
        share = mean3(hair_attenuation(hair, ++p));
    }
    u = clamp(approx_divide(rest, fmax(share, 1e-30f)), 1e-7f, 1.0f - 1e-7f);

    // d'Eon et al. 2013: the inclination is that of a point of a von Mises-Fisher distribution.
    const float variance = hair_lobe_variance(hair, p), far_side = approx_exp(approx_divide(-2.0f, variance));
    const float versine = -variance * approx_log(1.0f - point.height * (1.0f - far_side));
    const float2 centre = hair_lobe_inclination(hair, p, hair_inclination(hair.along, wo));
    const float2 across = safe_sqrt(versine * (2.0f - versine)) * point.azimuth;
    const float2 turned = add_angles(centre, (float2)(1.0f - versine, across.x));
    const float cosine = approx_length((float2)(turned.x, across.y));

    float turns = u;
    if (p + 1 < HAIR_LOBES) {
        const float from_middle = (u - 0.5f) * logistic_within_turn(hair.scale);
        const float from_centre = hair.scale * approx_log(approx_divide(0.5f + from_middle, 0.5f - from_middle));
        turns = (hair_lobe_azimuth(hair, p) + from_centre) * (0.5f * INV_PI);
    }
    const float3 wi = to_world(hair_basis(hair, wo), (float3)(cosine * circle_point(turns - floor(turns)), turned.y));
    return lobe_sample(wi, wi.z > 0.0f ? BSDF_REFLECTED : BSDF_TRANSMITTED, 0.0f);
}

#endif
