// The attributes of a triangle that textures and opacity need.
#pragma once

#include "geometry/affine.cl"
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

INLINE bool is_blurred(const Scene* scene, uint instance) {
#ifdef MOTION_BLUR
    return instance != WORLD_INSTANCE && instance_at(scene, instance)->track != NO_INDEX;
#else
    return false;
#endif
}

/// At the scene's time, for any instance but the world.
INLINE Affine instance_to_world(const Scene* scene, uint instance) {
#ifdef MOTION_BLUR
    if (is_blurred(scene, instance))
        return follow_track(scene->lookup, instance_at(scene, instance)->track, scene->time);
#endif
    return load_affine(instance_at(scene, instance)->to_world);
}

INLINE Affine world_to_instance(const Scene* scene, uint instance) {
#ifdef MOTION_BLUR
    if (is_blurred(scene, instance)) return invert(instance_to_world(scene, instance));
#endif
    return load_affine(instance_at(scene, instance)->to_object);
}
