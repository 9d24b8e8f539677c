#pragma once

#include "aov/planes.cl"
#include "integrator/camera.cl"

/// The camera ray of the picture's sample that has this launch's number.
INLINE void pixel_ray(const Scene* scene, const Pixel* pixel, __global const Work* work, float3* origin,
                      float3* direction) {
    const float4 u = sample_set(pixel_sampler(pixel), CAMERA_SET);
    const float2 offset = 0.5f + (float2)(filter_offset(work, u.x), filter_offset(work, u.y));
    camera_ray(scene, pixel->frame, convert_float2(frame_position(pixel)) + offset, u.zw, origin, direction);
}
