// Hands a lamp to the code for its shape.
#pragma once

#include "light/panel.cl"
#include "light/point.cl"
#include "light/sphere.cl"

INLINE __global const Lamp* lamp_at(const Lights* lights, uint index) {
    return ARENA(Lamp, lights->arena, lights->layout->lamps) + index;
}

INLINE LightSample lamp_shape_sample(__global const Lamp* lamp, float3 position, float2 u) {
#ifdef FULL_SHADING
    if (lamp->shape == LAMP_SPHERE) return sphere_lamp_sample(lamp, position, u);
    if (lamp->shape != LAMP_POINT) return panel_lamp_sample(lamp, position, u);
#endif
    return point_lamp_sample(lamp, position);
}

INLINE LightSample lamp_sample(__global const Lamp* lamp, float3 position, float2 u) {
    LightSample sample = lamp_shape_sample(lamp, position, u);
    sample.group = lamp->group;
    if (!(max3(sample.radiance) > 0.0f)) sample.pdf = 0.0f;
    return sample;
}

#ifdef FULL_SHADING

/// For a lamp with a size, which `wi` meets.
INLINE float lamp_pdf(__global const Lamp* lamp, float3 position, float3 wi) {
    return lamp->shape == LAMP_SPHERE ? sphere_lamp_pdf(lamp, position) : panel_lamp_pdf(lamp, position, wi);
}

/// How far along a ray a lamp with a size lies. Not positive for a miss.
INLINE float lamp_distance(__global const Lamp* lamp, float3 origin, float3 direction) {
    return lamp->shape == LAMP_SPHERE ? sphere_lamp_distance(lamp, origin, direction)
                                      : panel_lamp_distance(lamp, origin, direction);
}

#endif
