// What the kernels that fill planes have in common. Each has one work-item for each pixel of a slice.
#pragma once

#include "geometry/surface_point.cl"
#include "integrator/pool.cl"
#include "shared/planes.h"

/// A KERNEL with three more arguments.
#define PLANE_KERNEL(name)                                                                                             \
    __kernel IN_GROUPS_OF(GROUP_SIZE) void name(                                                                       \
        SCENE_BUFFERS(SCENE_PARAMETER) __constant Frame* frame WORKING_BUFFERS(FRAME_PARAMETER),                       \
        __constant PlanePass* pass, __global const IdentityRecord* restrict identities,                                \
        __global float* restrict planes)

/// A work-item's pixel.
typedef struct {
    __constant Frame* frame;
    __constant PlanePass* pass;
    __global const IdentityRecord* identities;
    /// Its value in the first plane.
    __global float* values;
} Pixel;

/// Initialises a Pixel within a PLANE_KERNEL.
#define THIS_PIXEL                                                                                                     \
    { frame, pass, identities, planes + get_global_id(0) }

INLINE bool is_wanted(const Pixel* pixel, uint aov) { return pixel->frame->aovs.first[aov] != NO_INDEX; }

INLINE __global float* plane_value(const Pixel* pixel, uint plane) {
    return pixel->values + (size_t)plane * pixel->pass->stride;
}

/// From the top left of the whole frame.
INLINE uint2 frame_position(const Pixel* pixel) {
    __constant Frame* frame = pixel->frame;
    const uint index = pixel->pass->first_pixel + get_global_id(0);
    return (uint2)(frame->window_x + index % frame->window_width, frame->window_y + index / frame->window_width);
}

/// The one that the picture's path of the same number has.
INLINE Sampler pixel_sampler(const Pixel* pixel) {
    const uint2 at = frame_position(pixel);
    return make_sampler(pixel->frame->seed, at.y * pixel->frame->width + at.x, pixel->pass->ray);
}

/// Initialises a Scene at the time of that path, after a Pixel named `pixel`.
#define PIXEL_SCENE SCENE_AT(sample_time(pixel_sampler(&pixel)))

/// Full coverage is exactly 1, which a device's division does not promise.
INLINE float mean_of(float sum, uint count) { return sum == count ? 1.0f : sum / count; }

/// Adds this ray's value to a sum that becomes the mean with the last of `rays`.
INLINE void add_to_mean(const Pixel* pixel, uint plane, float value, uint rays) {
    __global float* held = plane_value(pixel, plane);
    const float sum = pixel->pass->ray == 0 ? value : *held + value;
    *held = pixel->pass->ray + 1 == rays ? mean_of(sum, rays) : sum;
}

INLINE __global const Surface* surface_hit(const Scene* scene, Hit hit) {
    return surface_of(scene, hit.instance, pair_of(scene, hit.leaf)->part);
}

INLINE IdentityRecord object_identity(const Pixel* pixel, __global const Surface* surface) {
    return pixel->identities[surface->object];
}

INLINE IdentityRecord material_identity(const Pixel* pixel, const Scene* scene, __global const Surface* surface) {
    return pixel->identities[pixel->pass->first_material + material_of(scene, surface)->index];
}

/// How much of a distance along a camera ray is depth. A panorama has no view axis.
INLINE float depth_share(__constant CameraRecord* camera, float3 direction) {
    return camera->projection == PROJECTION_PERSPECTIVE ? dot(direction, camera->forward.xyz) : 1.0f;
}
