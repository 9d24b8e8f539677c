#pragma once

#include "guiding/region.cl"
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

/// Where training has seen too little, a smaller chance would make fireflies.
#define LEAST_LEARNED_CHANCE 0.1f

INLINE float greatest_chance(const Path* path) { return path_steps(path->state) < LONG_PATH ? 1.0f : 0.998f; }

/// For a path that has just scattered. `throughput` is as it would be without guiding and the radiance scale. With a
/// `region`, the chance follows what the path is expected to add to its pixel.
INLINE float survival_chance(const Path* path, __global const Region* region, float3 throughput) {
    // Scattering within a solid takes steps but no bounces.
    if (path_bounces(path->state) <= 1 && path_steps(path->state) < 4) return 1.0f;
    // The root of the optimum is as efficient as the optimum, and has fewer outliers.
    const float chance =
        region ? fmax(approx_sqrt(mean3(throughput) * path->importance * region->path_worth), LEAST_LEARNED_CHANCE)
               : ROULETTE_GAIN * approx_sqrt(max3(throughput));
    return fmin(chance, greatest_chance(path));
}

/// For a light sample that brings `unshadowed` if nothing is in its way. Direct light is never dropped.
INLINE float light_survival_chance(const Path* path, __global const Region* region, float unshadowed) {
    if (!region || path_bounces(path->state) == 0) return 1.0f;
    return clamp(unshadowed * path->importance * region->light_worth, LEAST_LEARNED_CHANCE, 1.0f);
}

INLINE bool survives_light_roulette(const Path* path, float chance) {
    return word_to_unit(hash_with(~sample_key(path->sampler, light_set(path->state)), 0)) < chance;
}
