// Homogeneous media: the inside of a solid, or the fog.
#pragma once

#include "medium/solids.cl"

/// The medium that fills a ray from `begin` to `end`. It is empty where they are equal.
typedef struct {
    float3 extinction, scattering;
    float anisotropy;
    float begin, end;
    /// A surface encloses it.
    bool enclosed;
} Medium;

INLINE Medium medium_along(const Scene* scene, SolidStack solids, float3 origin, float3 direction, float begin,
                           float end) {
    __constant MaterialLayout* layout = &scene->layout->materials;
    Medium medium = {(float3)(0.0f), (float3)(0.0f), 0.0f, begin, begin, false};
    if (solids == 0) {
#ifndef FULL_SHADING
        return medium;
#endif
        if (!layout->has_fog) return medium;
        const float3 low = (layout->fog_low.xyz - origin) / direction,
                     high = (layout->fog_high.xyz - origin) / direction;
        begin = fmax(begin, max3(fmin(low, high)));
        end = fmin(end, min3(fmax(low, high)));
    }
    // A ray that never leaves a solid has gone through a hole in its mesh.
    if (!(begin < end && end < INFINITY)) return medium;

    __global const SolidRecord* record = solid_at(scene, filling_solid(scene, solids));
    const Medium filled = {record->extinction.xyz, record->scattering.xyz, record->anisotropy, begin, end,
                           record->has_surface};
    return filled;
}

/// The share of light that crosses the medium between the ray's start and `distance`.
INLINE float3 transmittance(const Medium* medium, float distance) {
    return approx_exp(-medium->extinction * (clamp(distance, medium->begin, medium->end) - medium->begin));
}

/// Chooses where the ray scatters, and returns INFINITY where it crosses the whole medium. The distance follows one
/// channel, chosen by its throughput and weighted by MIS: Chiang, Kutz and Burley 2016, "Practical and Controllable
/// Subsurface Scattering for Production Path Tracing". Absorption goes into the weight and ends no path.
INLINE float sample_free_flight(const Medium* medium, float u, float3* throughput) {
    const float3 chance = *throughput / (throughput->x + throughput->y + throughput->z);
    const uint channel = u < chance.x ? 0 : u < chance.x + chance.y || chance.z == 0.0f ? 1 : 2;
    u = channel == 0 ? u / chance.x : channel == 1 ? (u - chance.x) / chance.y : (u - chance.x - chance.y) / chance.z;
    const float3 density = medium->scattering;
    const float flight = -approx_log(1.0f - clamp(u, 0x1p-24f, ONE_BELOW)) / (channel == 0   ? density.x
                                                                              : channel == 1 ? density.y
                                                                                             : density.z);

    const bool scatters = flight >= 0.0f && flight < medium->end - medium->begin;
    const float covered = scatters ? flight : medium->end - medium->begin;
    const float3 event = scatters ? density : (float3)(1.0f);
    *throughput *=
        event * approx_exp(-medium->extinction * covered) / dot(chance, event * approx_exp(-density * covered));
    return scatters ? medium->begin + flight : INFINITY;
}

/// The single-scattering albedo that gives a thick, isotropic medium this colour: van de Hulst's formula, in the
/// inverted form of Kulla and Conty 2017, "Revisiting Physically Based Shading at Imageworks".
INLINE float3 single_scattering_albedo(float3 color) {
    const float3 s = 4.09712f + 4.20863f * color - approx_sqrt(9.59217f + color * (41.6808f + 17.7126f * color));
    return clamp(1.0f - s * s, 0.0f, 1.0f);
}
