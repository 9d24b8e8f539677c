// What makes a lamp's emission vary with direction and place: an IES profile, a texture and a spread.
#pragma once

#include "light/spherical.cl"
#include "light/texel.cl"
#include "light/types.cl"
#include "shared/lamp_tables.h"

/// Between the angles `index` and `index + 1`.
typedef struct {
    uint index;
    float share;
    bool is_inside;
} AngleInterval;

INLINE AngleInterval find_angle(__global const float* angles, uint count, float angle) {
    uint low = 0, high = count - 1;
    const bool is_inside = angle >= angles[low] - PROFILE_ANGLE_SLACK && angle <= angles[high] + PROFILE_ANGLE_SLACK;
    while (high - low > 1) {
        const uint middle = (low + high) / 2;
        if (angles[middle] <= angle) {
            low = middle;
        } else {
            high = middle;
        }
    }
    const float share = saturate((angle - angles[low]) / fmax(angles[high] - angles[low], 1e-30f));
    const AngleInterval interval = {low, share, is_inside};
    return interval;
}

/// From 0 to 1, for the light that leaves along `outgoing`.
INLINE float profile_factor(const Lights* lights, LampPointer lamp, float3 outgoing) {
    __global const LampProfile* profile = ARENA(LampProfile, lights->arena, lamp->profile);
    // A track may have scaled the axes.
    const float3 own = (float3)(dot(outgoing, unit(lamp->half_x.xyz)), dot(outgoing, unit(lamp->half_y.xyz)),
                                -dot(outgoing, lamp->axis.xyz));
    const float x = dot(own, profile->meridian.xyz), y = dot(own, profile->east.xyz);

    const uint count = profile->polar_count;
    __global const float* angles = ARENA(float, lights->arena, profile->angles);
    float longitude = polar_angle(y, x);
    if (longitude < angles[count] - PROFILE_ANGLE_SLACK) longitude += 2.0f * PI;
    const AngleInterval around = find_angle(angles + count, profile->longitude_count, longitude);
    const AngleInterval down =
        find_angle(angles, count, polar_angle(safe_sqrt(x * x + y * y), dot(own, profile->pole.xyz)));
    if (!(around.is_inside && down.is_inside)) return 0.0f;

    __global const float* values = ARENA(float, lights->arena, profile->values) + (around.index * count + down.index);
    return mix(mix(values[0], values[1], down.share), mix(values[count], values[count + 1], down.share), around.share);
}

/// Bilinear. `point` runs from (-1, -1) at the bottom left to (1, 1).
INLINE float3 image_factor(const Lights* lights, LampPointer lamp, float2 point) {
    __global const LampImage* image = ARENA(LampImage, lights->arena, lamp->image);
    const int width = image->width, height = image->height;
    // fmin and fmax, unlike clamp, are defined for NaN.
    const float2 inside = fmin(fmax(point, -1.0f), 1.0f);
    const float2 place = (0.5f + (float2)(0.5f, -0.5f) * inside) * (float2)(width, height) - 0.5f;
    const float2 corner = floor(place);
    const int x = (int)corner.x, y = (int)corner.y;
    return blend_light_texels(ARENA(uint2, lights->arena, image->texels), clamp(x, 0, width - 1), min(x + 1, width - 1),
                              clamp(y, 0, height - 1) * width, min(y + 1, height - 1) * width, place - corner);
}

/// Cycles' model of the grid on a soft box: the slats hide a share that grows with the tangent of the angle.
INLINE float spread_factor(LampPointer lamp, float3 outgoing) {
    const float3 across = cross(lamp->axis.xyz, outgoing);
    const float open = dot(lamp->axis.xyz, outgoing) * lamp->spread_tangent;
    return open > 0.0f ? saturate(1.0f - safe_sqrt(dot(across, across)) / open) : 0.0f;
}

/// Multiplies what a lamp sends against `wi`. `point` is where that leaves a rectangle or disc.
INLINE float3 lamp_pattern(const Lights* lights, LampPointer lamp, float3 wi, float2 point) {
    if (lamp->profile != NO_INDEX) return profile_factor(lights, lamp, -wi);
    const float factor = lamp->spread_tangent > 0.0f ? spread_factor(lamp, -wi) : 1.0f;
    return lamp->image == NO_INDEX ? (float3)(factor) : factor * image_factor(lights, lamp, point);
}
