// Hands a lamp to the code for its shape.
#pragma once

#include "light/panel.cl"
#include "light/pattern.cl"
#include "light/point.cl"
#include "light/sphere.cl"

/// The result may point to `moved`.
INLINE LampPointer lamp_at(const Lights* lights, uint index, Lamp* moved) {
    __global const Lamp* lamp = ARENA(Lamp, lights->arena, lights->layout->lamps) + index;
#ifdef MOTION_BLUR
    *moved = *lamp;
    if (lamp->track == NO_INDEX) return moved;
    const Affine way = follow_track(lights->tracks, lamp->track, lights->time);
    moved->position.xyz = transform_point(way, lamp->position.xyz);
    moved->half_x.xyz = transform_vector(way, lamp->half_x.xyz);
    moved->half_y.xyz = transform_vector(way, lamp->half_y.xyz);
    const float3 axis = unit_or(transform_vector(way, lamp->axis.xyz), lamp->axis.xyz);
    // A panel's axis is its normal, as is that of a lamp with a profile. The others have none.
    const float3 normal = unit_or(cross(moved->half_x.xyz, moved->half_y.xyz), axis);
    moved->axis.xyz = dot(normal, axis) < 0.0f ? -normal : normal;
    return moved;
#else
    return lamp;
#endif
}

INLINE LightSample lamp_shape_sample(LampPointer lamp, float3 position, float2 u) {
#ifdef LAMP_SHAPES
    if (lamp->shape == LAMP_SPHERE) return sphere_lamp_sample(lamp, position, u);
    if (lamp->shape != LAMP_POINT) return panel_lamp_sample(lamp, position, u);
#endif
    return point_lamp_sample(lamp, position);
}

INLINE LightSample lamp_sample(const Lights* lights, LampPointer lamp, float3 position, float2 u) {
    LightSample sample = lamp_shape_sample(lamp, position, u);
    sample.group = lamp->group;
#ifdef LAMP_SHAPES
    if (sample.pdf > 0.0f) sample.radiance *= lamp_pattern(lights, lamp, sample.wi, sample.barycentrics);
#endif
    set_visibility(&sample, lamp->hidden_from);
#ifndef CLEAR_GLASS
    // Glass may bend a spot's light out of its cone.
    if (!(max3(sample.radiance) > 0.0f)) sample.pdf = 0.0f;
#endif
    return sample;
}

/// All that a lamp sends against `wi`. `point` is where that leaves a rectangle or disc.
INLINE float3 lamp_radiance(const Lights* lights, LampPointer lamp, float3 wi, float2 point) {
#ifdef LAMP_SHAPES
    return lamp_emission(lamp, wi) * lamp_pattern(lights, lamp, wi, point);
#else
    return lamp_emission(lamp, wi);
#endif
}

#ifdef LAMP_SHAPES

/// For a lamp with a size, which `wi` meets.
INLINE float lamp_pdf(LampPointer lamp, float3 position, float3 wi) {
    return lamp->shape == LAMP_SPHERE ? sphere_lamp_pdf(lamp, position) : panel_lamp_pdf(lamp, position, wi);
}

/// How far along a ray a lamp with a size lies. Not positive for a miss.
INLINE float lamp_distance(LampPointer lamp, float3 receiver, float3 origin, float3 direction) {
    return lamp->shape == LAMP_SPHERE ? sphere_lamp_distance(lamp, receiver, origin, direction)
                                      : panel_lamp_distance(lamp, origin, direction);
}

#endif
