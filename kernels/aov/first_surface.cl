#pragma once

#include "aov/planes.cl"
#include "geometry/traversal.cl"

/// The nearest hit that is not just the boundary of a medium. Like a path, it gives up after PATH_STEPS of those.
INLINE Hit first_surface(const Scene* scene, Ray ray) {
    for (uint passed = 0;; ++passed) {
        const Hit hit = trace(scene, ray, false);
        if (hit.leaf == NO_INDEX || passed == PATH_STEPS) return hit;
        if (!(material_of(scene, surface_hit(scene, hit))->flags & MATERIAL_NO_SURFACE)) return hit;
        ray.near = just_past(hit.distance);
    }
}
