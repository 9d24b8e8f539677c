// Looks up the directional albedos that shared/bsdf_table_layout.h describes. `tables` is aligned to 8 bytes.
#pragma once

#include "bsdf/fresnel.cl"
#include "shared/bsdf_table_layout.h"

/// A place between the nodes `index` and `index + 1` of an axis.
typedef struct {
    int index;
    float fraction;
} TableCell;

INLINE TableCell table_cell(float coordinate, int nodes) {
    const float place = clamp(coordinate, 0.0f, 0.999999f) * (float)(nodes - 1);
    const TableCell cell = {(int)place, place - floor(place)};
    return cell;
}

/// Rises from 0 to 1, and is half way near `width`.
INLINE float table_ramp(float cosine, float width) { return approx_divide(cosine * (1.0f + width), cosine + width); }

INLINE float table_view(float cosine, float width) { return 0.5f * (cosine + approx_sqrt(table_ramp(cosine, width))); }

/// Interpolates in the plane of the two fastest axes that begins at the entry `plane`.
INLINE float2 table_read(__global const float* tables, int plane, TableCell row, TableCell view, int views) {
    __global const float2* low = (__global const float2*)tables + (plane + row.index * views + view.index);
    __global const float2* high = low + views;
    return mix(mix(low[0], low[1], view.fraction), mix(high[0], high[1], view.fraction), row.fraction);
}

/// Interpolates between two neighbouring planes of those that begin at the entry `first`.
INLINE float2 table_read_between(__global const float* tables, int first, TableCell plane, TableCell row, int rows,
                                 TableCell view, int views) {
    const int low = first + plane.index * rows * views;
    return mix(table_read(tables, low, row, view, views), table_read(tables, low + rows * views, row, view, views),
               plane.fraction);
}

/// The albedo without Fresnel, and with Schlick's weight in its place.
INLINE float2 unpack_reflection(float2 entry, float cosine) {
    return (float2)(entry.x, entry.x * saturate(entry.y - 1.0f + schlick_weight(cosine)));
}

INLINE float2 table_ggx(__global const float* tables, float cosine, float alpha) {
    const float2 entry = table_read(tables, GGX_TABLE, table_cell(approx_sqrt(alpha), GGX_TABLE_ROUGHNESSES),
                                    table_cell(table_view(cosine, alpha), GGX_TABLE_VIEWS), GGX_TABLE_VIEWS);
    return unpack_reflection(entry, cosine);
}

INLINE float2 table_glass(__global const float* tables, float cosine, float alpha, float eta) {
    const float s = copysign(approx_sqrt(approx_divide(fabs(eta - 1.0f), eta + 1.0f)), eta - 1.0f);
    const float view = mix(table_view(cosine, alpha), table_ramp(cosine, alpha * sqr(s)), 0.25f);
    return table_read_between(tables, GLASS_TABLE,
                              table_cell(0.5f + s * (0.5f / GLASS_TABLE_ETA_RANGE), GLASS_TABLE_ETAS),
                              table_cell(approx_sqrt(alpha), GLASS_TABLE_ROUGHNESSES), GLASS_TABLE_ROUGHNESSES,
                              table_cell(view, GLASS_TABLE_VIEWS), GLASS_TABLE_VIEWS);
}

/// For alpha.x >= alpha.y > 0.
INLINE float2 table_anisotropic(__global const float* tables, float3 wo, float2 alpha) {
    const float2 heading = fabs(unit_or((float3)(wo.xy, 0.0f), (float3)(1.0f, 0.0f, 0.0f)).xy);
    const float2 stretched = heading * alpha;
    const float width = approx_sqrt(dot(stretched, stretched));
    const TableCell aspect = table_cell(approx_sqrt(approx_divide(alpha.y, alpha.x)), ANISOTROPIC_TABLE_ASPECTS);
    const TableCell azimuth = table_cell(mix(approx_sqrt(heading.x), approx_divide(stretched.x, width), 1.0f / 3.0f),
                                         ANISOTROPIC_TABLE_AZIMUTHS);
    const TableCell row = table_cell(approx_sqrt(alpha.x), ANISOTROPIC_TABLE_ROUGHNESSES);
    const TableCell view = table_cell(table_view(wo.z, width), ANISOTROPIC_TABLE_VIEWS);

    const int rows = ANISOTROPIC_TABLE_ROUGHNESSES, views = ANISOTROPIC_TABLE_VIEWS;
    const int block = ANISOTROPIC_TABLE_AZIMUTHS * rows * views;
    const int low = ANISOTROPIC_TABLE + aspect.index * block;
    const float2 entry = mix(table_read_between(tables, low, azimuth, row, rows, view, views),
                             table_read_between(tables, low + block, azimuth, row, rows, view, views), aspect.fraction);
    return unpack_reflection(entry, wo.z);
}

INLINE float table_sheen(__global const float* tables, float cosine, float roughness) {
    const float row = safe_sqrt((roughness - SHEEN_MIN_ROUGHNESS) * (1.0f / (1.0f - SHEEN_MIN_ROUGHNESS)));
    const float2 entry = table_read(tables, SHEEN_TABLE, table_cell(row, SHEEN_TABLE_ROUGHNESSES),
                                    table_cell(table_view(cosine, roughness), SHEEN_TABLE_VIEWS), SHEEN_TABLE_VIEWS);
    return sqr(entry.x);
}
