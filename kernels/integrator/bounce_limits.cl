// Limits on each kind of bounce, as Cycles has them: a path that exceeds one is out of bounces altogether.
#pragma once

#include "integrator/step.cl"
#include "shared/ray_kind.h"

/// The plain program shades no frame whose limits matter.
INLINE bool limits_bounce_kinds(__constant Frame* frame) {
#ifdef LAMP_SHAPES
    return frame->bounce_limits != NO_INDEX;
#else
    return false;
#endif
}

INLINE uint bounce_counts(const Step* step, uint slot, uint state) {
    return state & PATH_FROM_CAMERA ? 0 : step->pool->bounce_counts[slot];
}

INLINE bool exceeds_bounce_limit(const Step* step, const Path* path) {
    return limits_bounce_kinds(step->frame) &&
           any(as_uchar4(bounce_counts(step, path->slot, path->state)) > as_uchar4(step->frame->bounce_limits));
}

/// Call it at every scattering, before the path's state changes. `ray` is the new ray's kind, which is 0 in a medium.
INLINE void count_bounce(const Step* step, const Path* path, uint ray, bool counts) {
    const uint kind = ray & RAY_TRANSMISSION ? BOUNCE_TRANSMISSION
                      : ray & RAY_DIFFUSE    ? BOUNCE_DIFFUSE
                      : ray & RAY_GLOSSY     ? BOUNCE_GLOSSY
                                             : BOUNCE_VOLUME;
    const uchar4 before = as_uchar4(bounce_counts(step, path->slot, path->state));
    step->pool->bounce_counts[path->slot] = as_uint(add_sat(before, as_uchar4(counts ? 1u << 8 * kind : 0u)));
}
