// What the kinds of light have in common.
#pragma once

#include "geometry/affine.cl"
#include "shared/light.h"
#include "shared/ray_kind.h"

typedef struct {
    __constant LightLayout* layout;
    __global const uint4* arena;
    __constant SkyLayout* sky_layout;
    __global const uint4* sky;
    /// With MOTION_BLUR: the arena of their tracks, and the time along those.
    __global const uint4* tracks;
    float time;
} Lights;

/// With MOTION_BLUR, to a copy that has been moved to its time.
#ifdef MOTION_BLUR
typedef const Lamp* LampPointer;
#else
typedef __global const Lamp* LampPointer;
#endif

/// The point that is lit. A pdf holds only for the very receiver that light_sample() would have been given.
typedef struct {
    float3 position;
    /// Unit, on the side that scatters. Zero where both sides scatter, and in a medium.
    float3 normal;
} LightReceiver;

typedef struct {
    float3 wi;
    /// INFINITY for sun and sky.
    float distance;
    /// For a delta light, irradiance. Zero for a triangle, whose material the caller evaluates at `barycentrics`.
    float3 radiance;
    /// In solid angle, times the probability of choosing the light; for a delta light, only the latter. 0 is failure.
    float pdf;
    /// No ray can meet it, or it casts no shadows; so it takes no part in MIS.
    bool is_delta;
    /// `triangle` is NO_INDEX for other lights; `instance` is then a lamp's index.
    uint instance, triangle;
    /// The weights of vertices 1 and 2. For a rectangle or disc, its panel_coordinates().
    float2 barycentrics;
    /// Not set for a triangle, whose material has the group.
    uint group;
    /// Of the surface of a triangle or of a lamp with a size, of any length.
    float3 normal;
    /// The RAY_ kinds that do not see the light. Not set for a triangle, whose object has them.
    uint hidden_from;
} LightSample;

INLINE LightSample no_light_sample(void) {
    const LightSample sample = {.triangle = NO_INDEX};
    return sample;
}

/// A ray could not find the light behind an object, so a light without shadows is left to light samples alone.
INLINE void set_visibility(LightSample* sample, uint hidden_from) {
#ifdef LAMP_SHAPES
    sample->hidden_from = hidden_from;
    if (hidden_from & RAY_SHADOW) sample->is_delta = true;
#endif
}

INLINE bool receives_from_all_sides(LightReceiver receiver) { return dot(receiver.normal, receiver.normal) == 0.0f; }

/// A larger density would overflow when MIS squares it. Such a direction is left to BSDF sampling.
INLINE float usable_light_pdf(float pdf) { return pdf < 1e18f ? pdf : 0.0f; }
