// Finds the volumes along a ray, and steps through the cells of their fields.
#pragma once

#include "geometry/affine.cl"
#include "geometry/visibility.cl"
#include "scene.cl"
#include "shared/volume.h"

typedef __global const VolumeRecord* Volume;

/// In world space, with a unit direction.
typedef struct {
    float3 origin, direction;
    float near, far;
    uint kind;
} VolumeRay;

/// Finite also for a ray along an axis.
INLINE float3 inverse_direction(float3 direction) {
    return approx_recip(copysign(fmax(fabs(direction), 1e-12f * max3(fabs(direction))), direction));
}

INLINE Volume volume_at(const Scene* scene, uint index) {
    return ARENA(VolumeRecord, scene->lookup, scene->layout->volumes.records) + index;
}

/// The next volume that the ray sees and whose box it crosses, or NO_INDEX. `node` starts at 0.
INLINE uint next_volume(const Scene* scene, const VolumeRay* ray, uint* node) {
    __global const float4* nodes = ARENA(float4, scene->lookup, scene->layout->volumes.nodes);
    const float3 inverse = inverse_direction(ray->direction);
    while (*node < scene->layout->volumes.node_count) {
        const float4 low = nodes[2 * *node], high = nodes[2 * *node + 1];
        const float3 a = (low.xyz - ray->origin) * inverse, b = (high.xyz - ray->origin) * inverse;
        const bool crosses = fmax(max3(fmin(a, b)), ray->near) <= fmin(min3(fmax(a, b)), ray->far);
        *node = crosses ? *node + 1 : as_uint(low.w);
        const uint index = as_uint(high.w);
        if (crosses && index != NO_INDEX && !is_hidden_from(volume_at(scene, index)->hidden_from, ray->kind))
            return index;
    }
    return NO_INDEX;
}

INLINE Affine world_to_lattice(const Scene* scene, Volume volume) {
#ifdef MOTION_BLUR
    if (volume->track != NO_INDEX) return invert(follow_track(scene->lookup, volume->track, scene->time));
#endif
    return load_affine(volume->to_lattice);
}

/// The part of a ray within a volume's box, in lattice space. Distances along it are still metres. They count from
/// where it enters, so that they keep their digits however far away the ray began.
typedef struct {
    float3 origin, direction, inverse;
    /// Where it enters, along the whole ray; and its length, which is not above 0 for a miss.
    float start, length;
    float nudge;
    int3 cells;
} LatticeRay;

INLINE LatticeRay lattice_ray(const Scene* scene, Volume volume, const VolumeRay* ray) {
    const Affine to_lattice = world_to_lattice(scene, volume);
    const float4 size = volume->size;
    LatticeRay inside;
    inside.direction = transform_vector(to_lattice, ray->direction);
    inside.inverse = inverse_direction(inside.direction);
    const float3 origin = transform_point(to_lattice, ray->origin);
    const float3 far_corner = inside.inverse > 0.0f ? size.xyz : (float3)(0.0f);
    inside.start = fmax(max3((size.xyz - far_corner - origin) * inside.inverse), ray->near);
    const bool enters = inside.start < min3((far_corner - origin) * inside.inverse);
    // Rounding may leave a ray from afar well outside, where `nudge` would be too small to keep it going.
    inside.origin = clamp(origin + inside.start * inside.direction, (float3)(0.0f), size.xyz);
    inside.length = enters ? fmin(min3((far_corner - inside.origin) * inside.inverse), ray->far - inside.start) : 0.0f;
    inside.nudge = size.w;
    inside.cells = convert_int3(vload3(0, volume->cells));
    return inside;
}

INLINE VolumeCell load_cell(__global const uint4* field, int3 cells, int3 cell) {
    const uint4 words = field[(cell.x * cells.y + cell.y) * cells.z + cell.z];
    const VolumeCell loaded = {as_float(words.x), as_float(words.y), words.z, words.w};
    return loaded;
}

INLINE float3 cell_around(float3 point, int3 cells) { return clamp(floor(point), 0.0f, convert_float3(cells - 1)); }

/// A stretch of a ray on which a field stays within the range of one cell.
typedef struct {
    VolumeCell cell;
    float3 corner;
    float end;
} Stretch;

/// The one that begins at `distance`. The cell is looked for a little further on, so that the end always lies ahead.
INLINE Stretch stretch_from(__global const uint4* field, const LatticeRay* ray, float distance) {
    const float3 point = ray->origin + distance * ray->direction;
    Stretch stretch;
    stretch.corner = cell_around(point + copysign((float3)(ray->nudge), ray->inverse), ray->cells);
    stretch.cell = load_cell(field, ray->cells, convert_int3(stretch.corner));
    const float3 planes = stretch.corner + 0.5f + copysign((float3)(stretch.cell.reach + 0.5f), ray->inverse);
    stretch.end = fmin(min3((planes - ray->origin) * ray->inverse), ray->length);
    return stretch;
}

INLINE __global const ushort* voxel_at(__global const uint4* field, VolumeCell cell, int3 voxel) {
    return ARENA(ushort, field, cell.voxels) + ((voxel.x * CELL_SIDE + voxel.y) * CELL_SIDE + voxel.z);
}

/// A field's value at a point of lattice space, interpolated trilinearly.
INLINE float field_value(__global const uint4* field, int3 cells, float3 point) {
    const float3 corner = cell_around(point, cells);
    const VolumeCell cell = load_cell(field, cells, convert_int3(corner));
    if (cell.low == cell.high) return cell.low;
    const float3 place = clamp(point - corner, 0.0f, 1.0f) * VOLUME_CELL;
    const float3 first = fmin(floor(place), VOLUME_CELL - 1.0f), share = place - first;
    __global const ushort* near = voxel_at(field, cell, convert_int3(first));
    __global const ushort* far = near + CELL_SIDE * CELL_SIDE;
    const float4 face = mix((float4)(near[0], near[1], near[CELL_SIDE], near[CELL_SIDE + 1]),
                            (float4)(far[0], far[1], far[CELL_SIDE], far[CELL_SIDE + 1]), share.x);
    const float2 edge = mix(face.xy, face.zw, share.y);
    return mix(cell.low, cell.high, mix(edge.x, edge.y, share.z) * (1.0f / VOXEL_MAX));
}

/// One of the eight voxels around a point of the stretch, each as often as interpolation weighs it, less the cell's
/// least value. That is right on average, and takes one load.
INLINE float random_voxel(__global const uint4* field, const Stretch* stretch, float3 point, uint word) {
    const float3 jitter = (convert_float3((uint3)(word, word >> 10, word >> 20) & 1023u) + 0.5f) * 0x1p-10f;
    const float3 place = clamp((point - stretch->corner) * VOLUME_CELL + jitter, 0.0f, (float)VOLUME_CELL);
    const float share = *voxel_at(field, stretch->cell, convert_int3(place)) * (1.0f / VOXEL_MAX);
    return (stretch->cell.high - stretch->cell.low) * share;
}
