// What the scattering models have in common. They work in the shading frame: z is the normal, wo and wi are unit
// vectors that point away from the surface, and wo.z > 0.
#pragma once

#include "math.cl"

#define BSDF_REFLECTED 1u
#define BSDF_TRANSMITTED 2u
/// bsdf_eval knows nothing of the sample, which carries its own weight.
#define BSDF_DELTA 4u
/// The path begins a random walk beneath the surface. Comes with BSDF_TRANSMITTED and BSDF_DELTA.
#define BSDF_SUBSURFACE 8u

typedef struct {
    float3 wi;
    /// Zero if the sample failed.
    uint flags;
    /// With BSDF_DELTA, f |cos| over the probability of the sample.
    float3 weight;
    /// The far side's index of refraction over the near side's for a refraction, and 1 otherwise.
    float eta;
} BsdfSample;

/// A model's `eval` gives value and pdf at once, since they share most of their work.
typedef struct {
    /// f |cos|.
    float3 value;
    /// The density of the model's `sample`, in solid angle.
    float pdf;
} LobeValue;

/// A uniform point of a cylinder, which every model maps to its directions. They share one sine and cosine that way.
typedef struct {
    float2 azimuth;
    /// In [0, 1).
    float height;
} CylinderPoint;

INLINE CylinderPoint cylinder_point(float2 u) {
    const CylinderPoint point = {circle_point(u.x), u.y};
    return point;
}

/// The unit vector of that azimuth and z.
INLINE float3 sphere_point(float2 azimuth, float z) { return (float3)(azimuth * safe_sqrt(1.0f - z * z), z); }

INLINE float3 saturate3(float3 v) { return clamp(v, 0.0f, 1.0f); }
INLINE float3 other_side(float3 w) { return (float3)(w.xy, -w.z); }
INLINE float3 reflect_about(float3 w, float3 normal) { return 2.0f * dot(w, normal) * normal - w; }

INLINE LobeValue lobe_value(float3 value, float pdf) {
    const LobeValue result = {value, pdf};
    return result;
}

/// Fails if wi is not on the side that `flags` names.
INLINE BsdfSample lobe_sample(float3 wi, uint flags, float3 weight) {
    const bool on_its_side = (flags & BSDF_REFLECTED) ? wi.z > 0.0f : wi.z < 0.0f;
    const BsdfSample sample = {wi, on_its_side ? flags : 0u, weight, 1.0f};
    return sample;
}

/// wo in a frame, held just above the horizon so that nothing divides by zero.
INLINE float3 view_in(Basis frame, float3 wo) {
    const float3 view = to_local(frame, wo);
    return (float3)(view.xy, fmax(view.z, 1e-5f));
}
