#pragma once

#include "geometry/traversal.cl"
#include "integrator/path.cl"

/// A ray crosses at most this many surfaces before the near plane.
#define MAX_CLIPPED_CROSSINGS 256

/// Follows `generate` where the near plane may cut a solid: it finds the solids that each new path starts in.
KERNEL(cross_clipped) {
    const uint fresh = get_global_id(0);
    if (fresh >= counters->fresh_rays) return;
    const Pool pool = THIS_POOL;
    const uint index = counters->copy * frame->capacity + counters->rays - counters->fresh_rays + fresh;
    const Path path = load_path(&pool, index);
    const Scene scene = SCENE_AT(sample_time(path.sampler));

    SolidStack solids = pool.slots[path.slot].solids;
    const uint key = ray_key(sample_key(path.sampler, scatter_set(path.state)), RAY_CAMERA);
    Ray ray = {path.origin, path.direction, 0.0f, just_past(pool.resume[path.slot]), key};
    for (uint crossings = 0; crossings < MAX_CLIPPED_CROSSINGS; ++crossings) {
        const Hit hit = trace(&scene, ray, false);
        if (hit.leaf == NO_INDEX) break;
        const SurfacePoint point = surface_point(&scene, hit);
        const bool front = dot(point.geometric_normal, ray.direction) < 0.0f;
        if (point.material->solid != NO_SOLID) {
            solids = cross_boundary(&scene, solids, &point, front).beyond;
        } else if (contact_solid(hit.contact) != NO_SOLID) {
            // A table hides the face of the glass that stands on it.
            const uint twin = contact_solid(hit.contact);
            const bool enters = front == ((hit.contact & CONTACT_SAME_SIDE) != 0);
            solids = enters ? solids << 16 | twin : without_solid(solids, twin);
        }
        ray.near = just_past(hit.distance);
    }
    pool.slots[path.slot].solids = solids;
    pool.direction[index].w = as_float(solids != 0 ? path.state | PATH_IN_SOLID : path.state & ~PATH_IN_SOLID);
}
