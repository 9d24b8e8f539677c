// Finds a vertex's region, and samples what has been learned there.
#pragma once

#include "light/spherical.cl"
#include "shared/guiding.h"

INLINE uint find_region(__global const RegionNode* nodes, float3 position, float3 normal) {
    for (uint index = 0;;) {
        const uint2 node = *(__global const uint2*)(nodes + index);
        const uint axis = node.y & REGION_LEAF;
        index = node.y >> REGION_AXIS_BITS;
        if (axis == REGION_LEAF) return index;
        const float3 point = axis < 3 ? position : normal;
        index += (axis % 3 == 0 ? point.x : axis % 3 == 1 ? point.y : point.z) > as_float(node.x);
    }
}

/// A number in [0, 1), and how likely it is beside a uniform one.
typedef struct {
    float place, density;
    uint bin;
} BinSample;

INLINE float bin_density(__global const ushort* ends, uint count, uint bin) {
    return (ends[bin] - (bin > 0 ? ends[bin - 1] : 0)) * (count * (1.0f / DISTRIBUTION_END));
}

/// It rises with `u`, and so keeps its stratification. `count` is a power of two.
INLINE BinSample sample_bins(__global const ushort* ends, uint count, float u) {
    const float target = u * DISTRIBUTION_END;
    uint bin = 0;
    float start = 0.0f, end = DISTRIBUTION_END;
#pragma unroll
    for (uint stride = count / 2; stride > 0; stride /= 2) {
        const float border = ends[bin + stride - 1];
        if (target >= border) {
            bin += stride;
            start = border;
        } else {
            end = border;
        }
    }
    const float place = (bin + approx_divide(target - start, end - start)) * (1.0f / count);
    const BinSample sample = {fmin(place, ONE_BELOW), (end - start) * (count * (1.0f / DISTRIBUTION_END)), bin};
    return sample;
}

// The square of bins covers a hemisphere with equal solid angles: Shirley and Chiu 1997, "A Low Distortion Map Between
// Disk and Square".
INLINE float3 square_to_hemisphere(float2 point) {
    const float2 p = 2.0f * point - 1.0f;
    const bool is_wide = fabs(p.x) > fabs(p.y);
    const float radius = is_wide ? p.x : p.y;
    const float angle = 0.25f * PI * approx_divide(is_wide ? p.y : p.x, radius != 0.0f ? radius : 1.0f);
    const float2 around = (float2)(approx_cos(angle), approx_sin(angle));
    return (float3)((is_wide ? around : around.yx) * (radius * safe_sqrt(2.0f - sqr(radius))), 1.0f - sqr(radius));
}

/// The bin of a direction whose z is positive.
INLINE uint2 direction_bin(float3 w) {
    const float radius = safe_sqrt(1.0f - w.z);
    const float2 size = fabs(w.xy);
    const float across = radius * (4.0f * INV_PI) * polar_angle(fmin(size.x, size.y), fmax(size.x, size.y));
    const float2 p = copysign(size.x > size.y ? (float2)(radius, across) : (float2)(across, radius), w.xy);
    return min(convert_uint2(fmax(p + 1.0f, 0.0f) * (0.5f * DIRECTION_SIDE)), (uint2)(DIRECTION_SIDE - 1));
}

INLINE float3 guided_direction(__global const Region* region, float2 u) {
    const BinSample row = sample_bins(region->rows, DIRECTION_SIDE, u.y);
    const BinSample column = sample_bins(region->columns + row.bin * DIRECTION_SIDE, DIRECTION_SIDE, u.x);
    return unit(to_world(basis_around(region->axis.xyz), square_to_hemisphere((float2)(column.place, row.place))));
}

/// In solid angle.
INLINE float guided_pdf(__global const Region* region, float3 wi) {
    const float3 w = to_local(basis_around(region->axis.xyz), wi);
    if (!(w.z > 0.0f)) return 0.0f;
    const uint2 bin = direction_bin(w);
    return bin_density(region->rows, DIRECTION_SIDE, bin.y) *
           bin_density(region->columns + bin.y * DIRECTION_SIDE, DIRECTION_SIDE, bin.x) * (0.5f * INV_PI);
}
