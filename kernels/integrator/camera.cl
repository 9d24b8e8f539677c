#pragma once

#include "geometry/affine.cl"
#include "integrator/panorama.cl"

/// An offset from the pixel's centre, distributed as the filter is, so that every sample has the same weight.
INLINE float filter_offset(__global const Work* work, float u) {
    const float position = u * (FILTER_TABLE - 1);
    const uint below = (uint)position;
    return mix(work->filter[below], work->filter[below + 1], position - below);
}

/// The height of the view, from a CameraRecord's `height` and `fit`.
INLINE float view_height(__constant Frame* frame, float height, uint fit) {
    const bool spans_height = fit == FIT_HEIGHT || (fit == FIT_LONGER_SIDE && frame->height >= frame->width);
    return spans_height ? height : height * frame->height / frame->width;
}

#ifdef MOTION_BLUR
INLINE CameraRecord moving_camera(const Scene* scene) {
    __constant MotionLayout* motion = &scene->layout->motion;
    float share;
    __global const CameraRecord* keys = ARENA(CameraRecord, scene->lookup, motion->camera_keys) +
                                        key_before(motion->camera_segments, scene->time, &share);
#define MIXED(name) mix(keys[0].name, keys[1].name, share)
    const float3 forward = unit_or(MIXED(forward).xyz, keys->forward.xyz);
    const float3 right = unit_or(cross(forward, MIXED(up).xyz), keys->right.xyz);
    const CameraRecord camera = {MIXED(position),         (float4)(right, 0.0f),  (float4)(cross(right, forward), 0.0f),
                                 (float4)(forward, 0.0f), MIXED(shift),           keys->projection,
                                 MIXED(height),           MIXED(aperture_radius), MIXED(focus_distance),
                                 .fit = keys->fit};
#undef MIXED
    return camera;
}
#endif

/// A uniform point of a lens of radius 1, and its centre for `u.x` = 0. `aperture` is that of a CameraRecord.
INLINE float2 lens_point(float4 aperture, float2 u) {
    float2 rim = circle_point(u.y);
    if (aperture.x >= 3.0f) {
        const float side = floor(u.y * aperture.x), turn = 1.0f / aperture.x;
        const float first = aperture.y + (side - 0.5f) * turn, second = first + turn;
        rim = mix(circle_point(first - floor(first)), circle_point(second - floor(second)), u.y * aperture.x - side);
    }
    return approx_sqrt(u.x) * rim * (float2)(aperture.z, 1.0f);
}

/// As `fisheye_extent`, for a CameraRecord's `height` and `fit`.
INLINE float2 panorama_extent(__constant Frame* frame, float height, uint fit) {
    __constant CameraRecord* camera = &frame->scene.camera;
    return fisheye_extent(camera->projection, camera->panorama.x, view_height(frame, height, fit),
                          (float)frame->width / frame->height);
}

/// The ray through `raster`, in pixels from the frame's top left, and through the point of the lens that `u` chooses.
INLINE void camera_ray(const Scene* scene, __constant Frame* frame, float2 raster, float2 u, float3* origin,
                       float3* direction) {
#ifdef MOTION_BLUR
    const CameraRecord moved = moving_camera(scene);
    const CameraRecord* camera = &moved;
#else
    __constant CameraRecord* camera = &scene->layout->camera;
#endif
    const Basis view = {camera->right.xyz, camera->up.xyz, camera->forward.xyz};
    const float2 size = (float2)(frame->width, frame->height);
    *origin = camera->position.xyz;

    // The shapes of a panorama and of a lens do not change while the shutter is open.
    __constant CameraRecord* still = &scene->layout->camera;
    if (IS_PANORAMA(camera)) {
        const float2 extent = panorama_extent(frame, camera->height, camera->fit);
        *direction =
            unit(to_world(view, panorama_direction(camera->projection, still->panorama, extent, raster / size)));
        return;
    }

    const float2 plane = ((raster - 0.5f * size) * (float2)(1.0f, -1.0f) / size.y + camera->shift) *
                         view_height(frame, camera->height, camera->fit);
    const float2 lens = camera->aperture_radius * lens_point(still->aperture, u);
    const bool parallel = camera->projection == PROJECTION_ORTHOGRAPHIC;
    *origin += to_world(view, (float3)(parallel ? plane + lens : lens, 0.0f));
    *direction =
        unit(to_world(view, (float3)((parallel ? (float2)(0.0f) : plane) - lens / camera->focus_distance, 1.0f)));
}
