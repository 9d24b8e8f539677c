// The attributes of a triangle that textures and opacity need.
#pragma once

#include "geometry/affine.cl"
#include "geometry/leaf.cl"
#include "geometry/round.cl"

typedef struct {
    float2 uv0, uv1;
    float4 color;
#ifdef TEXTURE_TABLES
    /// For mip maps: how each set changes for a metre in two directions along the surface, and the ray's width.
    float4 uv0_rates, uv1_rates;
    float footprint;
#endif
} Coordinates;

#define INTERPOLATE(a, b, c, weights) ((a) + ((b) - (a)) * (weights).x + ((c) - (a)) * (weights).y)

INLINE __global const Instance* instance_at(const Scene* scene, uint instance) {
    return ARENA(Instance, scene->objects, scene->layout->geometry.instances) + instance;
}

INLINE __global const Surface* surface_at(const Scene* scene, uint surface) {
    return ARENA(Surface, scene->objects, scene->layout->geometry.surfaces) + surface;
}

/// The surface of a leaf triangle, whose pair has this `part`.
INLINE __global const Surface* surface_of(const Scene* scene, uint instance, uint part) {
    return surface_at(scene, instance == WORLD_INSTANCE ? part : instance_at(scene, instance)->first_surface + part);
}

INLINE __global const MaterialRecord* material_of(const Scene* scene, __global const Surface* surface) {
    return ARENA(MaterialRecord, scene->materials, surface->material);
}

/// What a triangle has at its vertices.
typedef struct {
    __global const uint* words;
    /// Its surface's.
    uint flags;
} Attributes;

INLINE Attributes attributes_at(const Scene* scene, __global const Surface* surface, uint triangle) {
    const uint flags = surface->flags, per_block = GEOMETRY_BLOCK / sizeof(uint);
    const ulong word = (ulong)(triangle - surface->first_triangle) * (3 * popcount(flags & SURFACE_ATTRIBUTES));
    __global const uint4* block = geometry_block(scene, surface->attributes + (uint)(word / per_block));
    const Attributes attributes = {(__global const uint*)block + (uint)word % per_block, flags};
    return attributes;
}

/// Where one of them, such as SURFACE_NORMALS, begins. The triangle must have it.
INLINE __global const uint* words_of(Attributes attributes, uint which) {
    const uint earlier = (which & -which) - 1;
    return attributes.words + 3 * popcount(attributes.flags & earlier);
}

typedef struct {
    float2 a, b, c;
} TriangleUvs;

/// `set` is SURFACE_UV0 or SURFACE_UV1. They are 0 where the triangle lacks it.
INLINE TriangleUvs triangle_uvs(Attributes attributes, uint set) {
    TriangleUvs uvs = {(float2)(0.0f), (float2)(0.0f), (float2)(0.0f)};
    if (attributes.flags & set) {
        __global const float* values = (__global const float*)words_of(attributes, set);
        uvs.a = vload2(0, values), uvs.b = vload2(1, values), uvs.c = vload2(2, values);
    }
    return uvs;
}

INLINE float4 vertex_color(__global const uint* colors, uint corner) {
    return convert_float4(as_ushort4(vload2(corner, colors))) * (1.0f / 65535.0f);
}

INLINE Coordinates interpolate_coordinates(Attributes attributes, float2 weights) {
    const TriangleUvs first = triangle_uvs(attributes, SURFACE_UV0);
    const float2 uv = INTERPOLATE(first.a, first.b, first.c, weights);
    Coordinates coordinates = {uv, uv, (float4)(1.0f)};
    if (attributes.flags & SURFACE_UV1) {
        const TriangleUvs second = triangle_uvs(attributes, SURFACE_UV1);
        coordinates.uv1 = INTERPOLATE(second.a, second.b, second.c, weights);
    }
    if (attributes.flags & SURFACE_COLORS) {
        __global const uint* colors = words_of(attributes, SURFACE_COLORS);
        coordinates.color =
            INTERPOLATE(vertex_color(colors, 0), vertex_color(colors, 1), vertex_color(colors, 2), weights);
    }
    return coordinates;
}

/// Whether it has curves or points in place of triangles.
INLINE bool is_round(__global const Surface* surface) {
#ifdef CURVES
    return surface->flags & SURFACE_ROUND;
#else
    return false;
#endif
}

#ifdef CURVES
/// Of a round surface, at a position (`next` is 0) or at the one that follows it on its strand (1).
INLINE Coordinates position_coordinates(const Scene* scene, __global const Surface* surface, uint number, uint next) {
    const uint flags = surface->flags, per_block = GEOMETRY_BLOCK / sizeof(uint);
    const uint position = number - surface->first_triangle + (flags & SURFACE_CURVES ? next : 0);
    const ulong word = (ulong)position * popcount(flags & SURFACE_ATTRIBUTES);
    __global const uint* words =
        (__global const uint*)geometry_block(scene, surface->attributes + (uint)(word / per_block)) +
        (uint)word % per_block;
    Coordinates coordinates = {(float2)(0.0f), (float2)(0.0f), (float4)(1.0f)};
    if (flags & SURFACE_UV0) coordinates.uv0 = as_float2(vload2(0, words)), words += 2;
    coordinates.uv1 = coordinates.uv0;
    if (flags & SURFACE_UV1) coordinates.uv1 = as_float2(vload2(0, words)), words += 2;
    if (flags & SURFACE_COLORS) coordinates.color = vertex_color(words, 0);
    return coordinates;
}
#endif

/// The weights with which a hit's attributes are mixed. On a curve, the first leads to the next position.
INLINE float2 attribute_weights(const Scene* scene, __global const Surface* surface, uint leaf, float2 weights) {
#ifdef CURVES
    if (is_round(surface)) return (float2)(place_in_span(round_leaf(scene, leaf), weights.x).x, 0.0f);
#endif
    return weights;
}

/// `weights` are from `attribute_weights`.
INLINE Coordinates coordinates_at(const Scene* scene, __global const Surface* surface, uint triangle, float2 weights) {
#ifdef CURVES
    if (is_round(surface)) {
        const Coordinates a = position_coordinates(scene, surface, triangle, 0);
        const Coordinates b = position_coordinates(scene, surface, triangle, 1);
        const Coordinates mixed = {mix(a.uv0, b.uv0, weights.x), mix(a.uv1, b.uv1, weights.x),
                                   mix(a.color, b.color, weights.x)};
        return mixed;
    }
#endif
    return interpolate_coordinates(attributes_at(scene, surface, triangle), weights);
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
