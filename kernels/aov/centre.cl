// Depth and IDs, from one ray through the middle of the pixel and of the lens.
#pragma once

#include "material/binding.cl"

// In this program's traversal, chance has no say: a surface is met where it is at least half opaque.
#define coverage(scene, material, at) step(0.5f, coverage(scene, material, at))
#include "aov/first_surface.cl"
#undef coverage

#include "integrator/camera.cl"

typedef struct {
    float distance, depth;
    IdentityRecord object, material;
} CentreHit;

INLINE float aov_depth(const CentreHit* at) { return at->depth; }
INLINE float aov_distance(const CentreHit* at) { return at->distance; }
INLINE float aov_object_id(const CentreHit* at) { return at->object.id; }
INLINE float aov_mesh_id(const CentreHit* at) { return at->object.mesh_id; }
INLINE float aov_material_id(const CentreHit* at) { return at->material.id; }
INLINE float aov_group_id(const CentreHit* at) { return at->object.group_id; }

PLANE_KERNEL(centre_planes) {
    if (get_global_id(0) >= pass->pixel_count) return;
    const Scene scene = THIS_SCENE;
    const Pixel pixel = THIS_PIXEL;

    float3 origin, direction;
    camera_ray(frame, convert_float2(frame_position(&pixel)) + 0.5f, (float2)(0.0f), &origin, &direction);
    const Ray ray = {origin, direction, 0.0f, INFINITY, 0};
    const Hit hit = first_surface(&scene, ray);

    CentreHit at = {pass->depth_miss, pass->depth_miss};
    if (hit.leaf != NO_INDEX) {
        at.distance = hit.distance;
        at.depth = hit.distance * depth_share(&frame->scene.camera, direction);
        at.object = object_identity(&pixel, surface_hit(&scene, hit));
        at.material = material_identity(&pixel, &scene, surface_hit(&scene, hit));
    }
#define STORE_AOV(identifier, name, channels, view)                                                                    \
    if (is_wanted(&pixel, AOV_##identifier))                                                                           \
        *plane_value(&pixel, frame->aovs.first[AOV_##identifier]) = aov_##identifier(&at);
    CENTRE_AOVS(STORE_AOV)
}
