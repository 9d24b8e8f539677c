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
