// Depth, IDs and motion, from one ray through the middle of the pixel and of the lens, at the frame's own time.
#pragma once

#include "material/binding.cl"

// In this program's traversal, chance has no say: a surface is met where it is at least half opaque.
#define coverage(scene, material, at) step(0.5f, coverage(scene, material, at))
#include "aov/first_surface.cl"
#undef coverage

#include "aov/motion.cl"
#include "integrator/camera.cl"

typedef struct {
    float distance, depth;
    IdentityRecord object, material;
    float4 motion;
} CentreHit;

INLINE float aov_depth(const CentreHit* at) { return at->depth; }
INLINE float aov_distance(const CentreHit* at) { return at->distance; }
INLINE float aov_object_id(const CentreHit* at) { return at->object.id; }
INLINE float aov_mesh_id(const CentreHit* at) { return at->object.mesh_id; }
INLINE float aov_material_id(const CentreHit* at) { return at->material.id; }
INLINE float aov_group_id(const CentreHit* at) { return at->object.group_id; }
INLINE float4 aov_motion(const CentreHit* at) { return at->motion; }

/// As many of the values as the AOV has channels.
INLINE void store_planes(const Pixel* pixel, uint aov, float4 values) {
    __constant AovLayout* aovs = &pixel->frame->aovs;
#pragma unroll 1
    for (uint i = 0; i < aovs->count[aov]; ++i, values = values.yzwx)
        *plane_value(pixel, aovs->first[aov] + i) = values.x;
}

PLANE_KERNEL(centre_planes) {
    if (get_global_id(0) >= pass->pixel_count) return;
    const Scene scene = THIS_SCENE;
    const Pixel pixel = THIS_PIXEL;

    float3 origin, direction;
    camera_ray(&scene, frame, convert_float2(frame_position(&pixel)) + 0.5f, (float2)(0.0f), &origin, &direction);
    const Hit hit = first_surface(&scene, clipped_camera_ray(&scene, origin, direction, 0));

    CentreHit at = {pass->depth_miss, pass->depth_miss};
    // What `centre_volumes` has found.
    const Pool pool = THIS_POOL;
    const float4 volume = frame->scene.volumes.node_count > 0 ? pool.collision[get_global_id(0)] : (float4)(INFINITY);
    const bool in_volume = volume.x < hit.distance;
    if (hit.leaf != NO_INDEX || in_volume) {
        __global const Surface* surface = in_volume ? surface_at(&scene, as_uint(volume.y)) : surface_hit(&scene, hit);
        at.distance = in_volume ? volume.x : hit.distance;
        at.depth = at.distance * depth_share(&frame->scene.camera, direction);
        at.object = object_identity(&pixel, surface);
        at.material = material_identity(&pixel, &scene, surface);
    }
    if (is_wanted(&pixel, AOV_motion))
        at.motion = in_volume ? pool.volume_light[get_global_id(0)] : motion_vectors(&scene, frame, hit, direction);
#define STORE_AOV(identifier, name, channels, view) store_planes(&pixel, AOV_##identifier, aov_##identifier(&at));
    CENTRE_AOVS(STORE_AOV)
}
