// The sky: a colour, times an equirectangular map if there is one. Points of the map run from (0, 0) to (1, 1).
#pragma once

#include "light/spherical.cl"
#include "light/texel.cl"
#include "light/types.cl"

/// Bilinear.
INLINE float3 sky_map_radiance(const Lights* lights, float2 point) {
    const int width = lights->sky_layout->width, height = lights->sky_layout->height;
    const float2 place = point * (float2)(width, height) - 0.5f;
    const float2 corner = floor(place), t = place - corner;
    const int x = (int)corner.x, y = (int)corner.y;
    const int left = x < 0 ? width - 1 : min(x, width - 1), right = left + 1 < width ? left + 1 : 0;
    const int top = clamp(y, 0, height - 1) * width, bottom = clamp(y + 1, 0, height - 1) * width;

    __global const uint2* texels = ARENA(uint2, lights->sky, lights->sky_layout->texels);
    return blend_light_texels(texels, left, right, top, bottom, t) * lights->sky_layout->color.xyz;
}

INLINE float sky_sine(float3 direction) { return approx_sqrt(sqr(direction.x) + sqr(direction.z)); }

INLINE float2 sky_point(const Lights* lights, float3 direction) {
    const float turns = 0.5f + polar_angle(direction.z, direction.x) * (0.5f * INV_PI) + lights->sky_layout->color.w;
    return (float2)(turns - floor(turns), polar_angle(sky_sine(direction), direction.y) * INV_PI);
}

INLINE __global const float* cell_table_cdf(const Lights* lights, __constant CellTable* table, uint row) {
    return ARENA(float, lights->sky, table->cdf) + row * (table->count + 1);
}

typedef struct {
    uint cell;
    /// From 0 to 1 over the whole table.
    float place;
    float density;
} CellSample;

// Chen and Asau 1974, "On Generating Random Variates from an Empirical Distribution": most searches end at once.
INLINE CellSample cell_table_sample(const Lights* lights, __constant CellTable* table, uint row, float u) {
    __global const float* cdf = cell_table_cdf(lights, table, row);
    const uint guide = ARENA(uint, lights->sky, table->guide)[row * table->guide_size + (uint)(u * table->guide_size)];
    uint first = guide & 0xffffu, last = guide >> 16;
    while (first < last) {
        const uint middle = (first + last + 1) / 2;
        if (cdf[middle] <= u) {
            first = middle;
        } else {
            last = middle - 1;
        }
    }
    const float start = cdf[first], share = cdf[first + 1] - start, count = table->count;
    const CellSample sample = {first, approx_divide(first + approx_divide(u - start, share), count), share * count};
    return sample;
}

INLINE CellSample cell_table_find(const Lights* lights, __constant CellTable* table, uint row, float place) {
    __global const float* cdf = cell_table_cdf(lights, table, row);
    const uint cell = min((uint)(place * table->count), table->count - 1);
    const CellSample sample = {cell, place, (cdf[cell + 1] - cdf[cell]) * table->count};
    return sample;
}

INLINE float sky_solid_angle_pdf(CellSample row, CellSample column, float sine) {
    return approx_divide(row.density * column.density, 2.0f * PI * PI * fmax(sine, 1e-7f));
}

/// Only for a sky whose `irradiance` is positive, as is sky_sample().
INLINE float sky_pdf(const Lights* lights, float2 point, float3 direction) {
    const CellSample row = cell_table_find(lights, &lights->sky_layout->rows, 0, point.y);
    const CellSample column = cell_table_find(lights, &lights->sky_layout->columns, row.cell, point.x);
    return sky_solid_angle_pdf(row, column, sky_sine(direction));
}

INLINE LightSample sky_sample(const Lights* lights, float2 u) {
    u = fmin(u, ONE_BELOW);
    const CellSample row = cell_table_sample(lights, &lights->sky_layout->rows, 0, u.y);
    const CellSample column = cell_table_sample(lights, &lights->sky_layout->columns, row.cell, u.x);
    const float turns = column.place - lights->sky_layout->color.w;
    const float2 around = -circle_point(turns - floor(turns));
    const float sine = fabs(approx_sin(PI * row.place));

    LightSample sample = no_light_sample();
    sample.wi = (float3)(around.x * sine, approx_cos(PI * row.place), around.y * sine);
    sample.distance = INFINITY;
    sample.radiance = sky_map_radiance(lights, (float2)(column.place, row.place));
    sample.pdf = sky_solid_angle_pdf(row, column, sine);
    sample.group = lights->layout->sky_group;
    return sample;
}
