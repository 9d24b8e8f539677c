// The camera's clipping planes. Rays keep their origin at the lens, so that distances stay those from the camera.
#pragma once

#include "integrator/camera.cl"
#include "integrator/path.cl"

INLINE float3 camera_forward(const Scene* scene) {
#ifdef MOTION_BLUR
    return moving_camera(scene).forward.xyz;
#else
    return scene->layout->camera.forward.xyz;
#endif
}

/// Whether a camera ray lies beyond a fisheye's rim, where the picture is black.
INLINE bool is_beyond_rim(const Scene* scene, float3 direction) {
    if (scene->layout->camera.projection <= PROJECTION_EQUIRECTANGULAR) return false;
    const float3 from_behind = direction + camera_forward(scene);
    return dot(from_behind, from_behind) < 1e-10f;
}

/// The distances along a camera ray between which it sees.
INLINE float2 clipped_span(const Scene* scene, float3 direction) {
    __constant CameraRecord* camera = &scene->layout->camera;
    const float2 span = (float2)(camera->near_clip, camera->far_clip);
    return IS_PANORAMA(camera) ? span : span / dot(direction, camera_forward(scene));
}

/// Starts a new path at the near plane, as if it had passed a boundary there.
INLINE void clip_path(const Pool* pool, const Scene* scene, Path* path) {
    if (scene->layout->camera.near_clip == 0.0f) return;
    pool->resume[path->slot] = clipped_span(scene, path->direction).x;
    path->state |= PATH_RESUMED;
}

/// Makes a miss of a camera ray's hit beyond the far plane. Shortening the ray instead would cost traversal a register.
INLINE Hit clip_hit(const Scene* scene, Hit hit, float3 direction) {
    if (scene->layout->camera.far_clip == INFINITY) return hit;
    const Hit miss = {clipped_span(scene, direction).y, (float2)(0.0f), NO_INDEX, WORLD_INSTANCE, 0};
    return hit.distance < miss.distance ? hit : miss;
}
