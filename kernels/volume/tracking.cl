// Free flights and transmittance in volumes, without bias.
//
// Both follow one estimate of the transmittance along the ray, by residual ratio tracking (Novák, Selle and Jarosz
// 2014). A cell's least density counts exactly. The rest is probed at the points of a Poisson process whose rate is at
// least the cell's range, and each probe multiplies the estimate by 1 - density / rate. A flight ends where the
// estimate falls below a uniform number. That has the distribution of delta tracking, but one number decides, which
// can be stratified.
//
// What is tracked is a bound on all three channels' extinction. Where they differ, part of a collision is none for some
// channels, and the ray may go on with a weight (Kutz et al. 2017, "Spectral and Decomposition Tracking"). Volumes that
// overlap are tracked independently: the nearest collision counts, and transmittances multiply.
#pragma once

#include "sampling/sobol.cl"
#include "volume/principled.cl"

// Probes along a cell's side. Thin smoke gets more than it needs, since a probe costs little more than the step to its
// cell, and has less noise for it. The limit bounds the time, and cuts off what is opaque within 1/64 of a voxel.
#define LEAST_PROBES 2.0f
#define MOST_PROBES (64.0f * VOLUME_CELL)
/// A shadow ray with less transmittance than this plays roulette.
#define FAINT_SHADOW 0.1f
/// A shadow ray that goes on past more collisions than this counts as blocked.
#define MAX_SHADOW_COLLISIONS 4096

INLINE uint next_word(uint* state) { return hash_word(*state += 0x9e3779b9u); }

/// The optical depth that leaves this transmittance. A fast logarithm may have the wrong sign near 1.
INLINE float depth_of(float transmittance) { return fmax(-approx_log(fmax(transmittance, 0x1p-30f)), 0.0f); }

/// Takes the ray's optical depth, from `distance` on, off `depth`. Returns where that runs out, or INFINITY. Each turn
/// of the loop goes to the next probe or to the next cell, so that a warp stays together.
INLINE float track(const Scene* scene, Volume volume, const LatticeRay* ray, float distance, float* depth,
                   uint* random) {
    __global const uint4* density = scene->lookup + volume->density;
    const float to_bound = volume->to_bound, cells_a_metre = approx_length(ray->direction);
    float to_probe = depth_of(word_to_unit(next_word(random)));
#pragma unroll 1
    while (distance < ray->length) {
        const Stretch stretch = stretch_from(density, ray, distance);
        const float control = stretch.cell.low * to_bound, range = (stretch.cell.high - stretch.cell.low) * to_bound;
        const float rate =
            range > 0.0f ? clamp(range, LEAST_PROBES * cells_a_metre, MOST_PROBES * cells_a_metre) : 0.0f;
        const bool probes = rate * (stretch.end - distance) > to_probe;
        const float covered = probes ? approx_divide(to_probe, rate) : stretch.end - distance;
        if (control * covered > *depth) return distance + approx_divide(*depth, control);
        *depth -= control * covered;
        to_probe = fmax(to_probe - rate * covered, 0.0f);
        distance = probes ? distance + covered : stretch.end;
        if (!probes) continue;

        const float3 point = ray->origin + distance * ray->direction;
        const float residual = random_voxel(density, &stretch, point, next_word(random)) * to_bound;
        *depth -= depth_of(1.0f - approx_divide(residual, rate));
        if (*depth < 0.0f) return distance;
        to_probe = depth_of(word_to_unit(next_word(random)));
    }
    return INFINITY;
}

/// Shortens the ray to its first collision, and returns that volume; else NO_INDEX. `set` is the step's own.
INLINE uint first_collision(const Scene* scene, VolumeRay* ray, Sampler sampler, uint set) {
    uint nearest = NO_INDEX, node = 0;
#pragma unroll 1
    for (uint index; (index = next_volume(scene, ray, &node)) != NO_INDEX;) {
        const Volume volume = volume_at(scene, index);
        const LatticeRay inside = lattice_ray(scene, volume, ray);
        const uint own_set = hash_with(hash_word(set), index);
        float depth = depth_of(sample_set(sampler, own_set).x);
        uint random = sample_key(sampler, own_set);
        const float distance = inside.start + track(scene, volume, &inside, 0.0f, &depth, &random);
        if (distance < ray->far) ray->far = distance, nearest = index;
    }
    return nearest;
}

/// The ray's end, in the volume's lattice space.
INLINE float3 collision_point(const Scene* scene, Volume volume, const VolumeRay* ray) {
    return transform_point(world_to_lattice(scene, volume), ray->origin + ray->far * ray->direction);
}

INLINE float3 transmittance_of(const Scene* scene, Volume volume, const LatticeRay* ray, uint random) {
    const bool is_grey = volume->is_grey;
    float3 passed = 1.0f;
    float distance = 0.0f;
#pragma unroll 1
    for (uint collisions = 0; collisions < MAX_SHADOW_COLLISIONS; ++collisions) {
        const float least = is_grey ? FAINT_SHADOW : 1.0f;
        const float allowed = depth_of(least * word_to_unit(next_word(&random)));
        float depth = allowed;
        distance = track(scene, volume, ray, distance, &depth, &random);
        if (distance == INFINITY) return passed * fmax(approx_exp(depth - allowed), least);
        if (is_grey) break;
        passed *= collision_shares(scene, volume, ray->origin + distance * ray->direction).passed;
        if (!(max3(passed) > 0x1p-30f)) break;
    }
    return 0.0f;
}

/// An estimate of the share of light that crosses all volumes along a shadow ray. `key` is a random word.
INLINE float3 volume_transmittance(const Scene* scene, float3 origin, float3 direction, float near, float far,
                                   uint key) {
    const VolumeRay ray = {origin, direction, near, far, RAY_SHADOW};
    float3 passed = 1.0f;
    uint node = 0;
#pragma unroll 1
    for (uint index; max3(passed) > 0.0f && (index = next_volume(scene, &ray, &node)) != NO_INDEX;) {
        const Volume volume = volume_at(scene, index);
        const LatticeRay inside = lattice_ray(scene, volume, &ray);
        passed *= transmittance_of(scene, volume, &inside, hash_with(hash_with(index, 0), key));
    }
    return passed;
}
