// Blender's Principled Volume, at a point of lattice space.
#pragma once

#include "volume/lattice.cl"

INLINE float3 input_value(const Scene* scene, Volume volume, __global const VolumeInput* input, float3 point) {
    const int3 cells = convert_int3(vload3(0, volume->cells));
    float3 value = input->factor.xyz;
#pragma unroll 1
    for (uint i = 0; i < 3; ++i, value = value.yzx) {
        if (input->fields[i] != NO_INDEX) value.x *= field_value(scene->lookup + input->fields[i], cells, point);
    }
    return value;
}

/// Of the bound on the extinction: the share that scatters, and the share that is no extinction in that channel.
typedef struct {
    float3 scattered, passed;
} CollisionShares;

INLINE CollisionShares collision_shares(const Scene* scene, Volume volume, float3 point) {
    const float3 color = input_value(scene, volume, &volume->color, point);
    CollisionShares shares = {color * volume->to_shares, (float3)(0.0f)};
    if (volume->is_grey) return shares;
    const float3 tint = approx_sqrt(input_value(scene, volume, &volume->absorption_color, point));
    const float3 absorbed = fmax(1.0f - color, 0.0f) * fmax(1.0f - tint, 0.0f);
    shares.passed = fmax(1.0f - (color + absorbed) * volume->to_shares, 0.0f);
    return shares;
}

/// The radiance that a metre adds.
INLINE float3 volume_emission(const Scene* scene, Volume volume, float3 point) {
    const float3 emission = input_value(scene, volume, &volume->emission, point);
    const float4 blackbody = volume->blackbody;
    if (blackbody.w == 0.0f) return emission;
    const float kelvin = input_value(scene, volume, &volume->temperature, point).x;
    const float coolness = (1.0f / clamp(kelvin, COOLEST_BLACKBODY, HOTTEST_BLACKBODY) - 1.0f / HOTTEST_BLACKBODY) /
                           (1.0f / COOLEST_BLACKBODY - 1.0f / HOTTEST_BLACKBODY);
    const float place = coolness * (BLACKBODY_COLORS - 1), row = clamp(floor(place), 0.0f, BLACKBODY_COLORS - 2.0f);
    __global const float4* colors = ARENA(float4, scene->lookup, volume->blackbodies) + (uint)row;
    const float power = fmax(1.0f + blackbody.w * (sqr(sqr(kelvin)) - 1.0f), 0.0f);
    return emission + blackbody.xyz * power * mix(colors[0].xyz, colors[1].xyz, place - row);
}
