#pragma once

#include "integrator/path.cl"

/// Roulette begins after this many bounces, and keeps a path with this many times its throughput as the chance.
#ifndef ROULETTE_START
#define ROULETTE_START 1
#endif
#ifndef ROULETTE_GAIN
#define ROULETTE_GAIN 2.0f
#endif
/// After this many steps even a white path may end, so that few reach PATH_STEPS, where all do.
#define LONG_PATH 256

INLINE bool survives_roulette(Path* path, float u) {
    const float energy = native_divide(max3(path->throughput), path->radiance_scale);
    if (!(energy > 0.0f)) return false;
    if (path_bounces(path->state) <= ROULETTE_START && !(path->state & PATH_WALKING)) return true;
    const float chance = fmin(ROULETTE_GAIN * energy, path_steps(path->state) < LONG_PATH ? 1.0f : 0.998f);
    path->throughput *= native_recip(chance);
    return u < chance;
}
