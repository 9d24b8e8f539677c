#pragma once

#include "integrator/path.cl"

/// After its first bounce, a path goes on with this many times the root of its throughput as the chance. The root
/// spares the dim paths that light dark corners, where noise shows most. Glass lengthens the ways to a light, so more
/// paths are worth keeping where there is any.
#ifdef CLEAR_GLASS
#define ROULETTE_GAIN 1.55f
#else
#define ROULETTE_GAIN 1.3f
#endif
/// After this many steps even a white path may end, so that few reach PATH_STEPS, where all do.
#define LONG_PATH 256

INLINE bool survives_roulette(Path* path, float u) {
    const float energy = approx_divide(max3(path->throughput), path->radiance_scale);
    if (!(energy > 0.0f)) return false;
    // Scattering within a solid takes steps but no bounces.
    if (path_bounces(path->state) <= 1 && path_steps(path->state) < 4) return true;
    const float chance = fmin(ROULETTE_GAIN * approx_sqrt(energy), path_steps(path->state) < LONG_PATH ? 1.0f : 0.998f);
    path->throughput *= approx_recip(chance);
    return u < chance;
}
