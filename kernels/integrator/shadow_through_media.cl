#pragma once

#include "geometry/surface_point.cl"
#include "integrator/shadow_ray.cl"
#include "medium/medium.cl"

/// A shadow ray that crosses more boundaries than this counts as blocked.
#define MAX_SHADOW_CROSSINGS 256

/// Takes the place of `shadow` where a scene has media without a surface: it visits their boundaries in order.
KERNEL(shadow_through_media) {
    const uint queued = get_global_id(0);
    if (queued >= counters->shadow_rays) return;
    const Pool pool = THIS_POOL;
    const Scene scene = SCENE_AT(pool.shadow_time[queued]);

    Ray ray = load_shadow_ray(&pool, queued);
    SolidStack solids = pool.shadow_solids[queued];
    float3 passed = 1.0f;
    float covered = 0.0f;
    for (uint crossings = 0; crossings < MAX_SHADOW_CROSSINGS; ++crossings) {
        const Hit hit = trace(&scene, ray, false);
        const Medium medium = medium_along(&scene, solids, ray.origin, ray.direction, covered, hit.distance);
        passed *= transmittance(&medium, hit.distance);
        if (hit.leaf == NO_INDEX) {
            add_shadow_ray_light(&pool, queued, passed);
            return;
        }
        const SurfacePoint point = surface_point(&scene, hit);
        if (!(point.material->flags & MATERIAL_NO_SURFACE)) return;
        const Boundary boundary =
            cross_boundary(&scene, solids, &point, dot(point.geometric_normal, ray.direction) < 0.0f);
        if (is_bubble(&scene, &boundary)) return;
        solids = boundary.beyond;
        covered = hit.distance;
        ray.near = just_past(covered);
    }
}
