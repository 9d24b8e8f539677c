#pragma once

#include "aov/planes.cl"
#include "geometry/traversal.cl"
#include "integrator/clipping.cl"

/// The part of a ray from the lens that the camera sees. `word` is for partly transparent surfaces.
INLINE Ray clipped_camera_ray(const Scene* scene, float3 origin, float3 direction, uint word) {
    const float2 span = is_beyond_rim(scene, direction) ? (float2)(0.0f) : clipped_span(scene, direction);
    const Ray ray = {origin, direction, just_past(span.x), span.y, ray_key(word, RAY_CAMERA)};
    return ray;
}

/// The nearest hit that is not just the boundary of a medium. Like a path, it gives up after PATH_STEPS of those.
INLINE Hit first_surface(const Scene* scene, Ray ray) {
    for (uint passed = 0;; ++passed) {
        const Hit hit = trace(scene, ray, false);
        if (hit.leaf == NO_INDEX || passed == PATH_STEPS) return hit;
        if (!(material_of(scene, surface_hit(scene, hit))->flags & MATERIAL_NO_SURFACE)) return hit;
        ray.near = just_past(hit.distance);
    }
}
