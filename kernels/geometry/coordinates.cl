// The attributes of a triangle that textures and opacity need.
#pragma once

#include "scene.cl"

typedef struct {
    float2 uv0, uv1;
    float4 color;
} Coordinates;

#define INTERPOLATE(a, b, c, weights) ((a) + ((b) - (a)) * (weights).x + ((c) - (a)) * (weights).y)

INLINE __global const Instance* instance_at(const Scene* scene, uint instance) {
    return ARENA(Instance, scene->geometry, scene->layout->geometry.instances) + instance;
}

INLINE __global const Surface* surface_at(const Scene* scene, uint surface) {
    return ARENA(Surface, scene->geometry, scene->layout->geometry.surfaces) + surface;
}

/// The surface of a leaf triangle, whose c.w is `part`.
INLINE __global const Surface* surface_of(const Scene* scene, uint instance, uint part) {
    return surface_at(scene, instance == WORLD_INSTANCE ? part : instance_at(scene, instance)->first_surface + part);
}

INLINE __global const MaterialRecord* material_of(const Scene* scene, __global const Surface* surface) {
    return ARENA(MaterialRecord, scene->materials, surface->material);
}

INLINE __global const TriangleAttributes* attributes_at(const Scene* scene, uint triangle) {
    return ARENA(TriangleAttributes, scene->geometry, scene->layout->geometry.attributes) + triangle;
}

INLINE __global const TriangleExtras* extras_at(const Scene* scene, __global const Surface* surface, uint triangle) {
    return ARENA(TriangleExtras, scene->geometry, surface->extras) + (triangle - surface->first_triangle);
}

INLINE float4 vertex_color(__global const TriangleExtras* extras, uint corner) {
    const uint2 words = (uint2)(extras->colors[2 * corner], extras->colors[2 * corner + 1]);
    return convert_float4(as_ushort4(words)) * (1.0f / 65535.0f);
}

INLINE Coordinates coordinates_at(const Scene* scene, __global const Surface* surface, uint triangle, float2 weights) {
    __global const TriangleAttributes* attributes = attributes_at(scene, triangle);
    const float2 uv = INTERPOLATE(attributes->uv_ab.xy, attributes->uv_ab.zw, attributes->uv_c, weights);
    Coordinates coordinates = {uv, uv, (float4)(1.0f)};
    if (surface->extras != NO_INDEX) {
        __global const TriangleExtras* extras = extras_at(scene, surface, triangle);
        coordinates.uv1 = INTERPOLATE(extras->uv_ab.xy, extras->uv_ab.zw, extras->uv_c, weights);
        coordinates.color =
            INTERPOLATE(vertex_color(extras, 0), vertex_color(extras, 1), vertex_color(extras, 2), weights);
    }
    return coordinates;
}

INLINE float3 transform_vector(__global const float4* rows, float3 v) {
    return (float3)(dot(rows[0].xyz, v), dot(rows[1].xyz, v), dot(rows[2].xyz, v));
}

INLINE float3 transform_point(__global const float4* rows, float3 p) {
    return transform_vector(rows, p) + (float3)(rows[0].w, rows[1].w, rows[2].w);
}
