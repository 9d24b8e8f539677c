// The kind of a path's ray. Its state has no room for that, so scenes that need it keep it in the pool.
#pragma once

#include "geometry/visibility.cl"
#include "integrator/pool.cl"

/// The RAY_ bits of the ray that the path in `slot` is on. Unless the scene reads them, only a camera ray has any.
INLINE uint ray_kind(const Pool* pool, const Scene* scene, uint slot, uint state) {
    if (state & PATH_FROM_CAMERA) return RAY_CAMERA;
    return scene->layout->materials.reads_ray_kinds ? pool->ray_kind[slot] & RAY_KINDS : 0;
}
