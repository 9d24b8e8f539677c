// Newton's method for the direction in which a beam must leave a vertex so that the glass bends it onto a light. It
// finds the ways of Hanika, Droske and Fascione 2015, "Manifold Next Event Estimation", but by shooting: each try is a
// whole beam, so a way may cross any number of surfaces, and they may change from try to try.
#pragma once

#include "glass/beam.cl"

#define MAX_SEARCH_BEAMS 14
#define MAX_STEEPENINGS 2
// In radians: the longest step; and the step and the miss below which the way is found.
#define MAX_SEARCH_STEP 0.5f
#define FOUND_STEP 2e-4f
#define FOUND_MISS 5e-4f

typedef struct {
    /// The first direction of the beam in flight; and once the way is found, the way's.
    float3 aim;
    /// The aim that has missed by least, and the step that was taken from there.
    float3 best, step;
    float least_miss;
    uint beams;
    /// The last beam was on the target, but blocked.
    bool was_blocked;
    /// Once the way is found: the cross-section of the beam at the light, for each steradian at the vertex. For a
    /// distant light, its solid angle instead.
    float spread;
} Search;

typedef enum { SEARCH_GOES_ON, SEARCH_FOUND, SEARCH_FAILED } SearchEnd;

INLINE Search begin_search(float3 aim) {
    const Search search = {aim, aim, (float3)(0.0f), INFINITY};
    return search;
}

INLINE bool is_same_way(float3 a, float3 b) { return dot(a - b, a - b) < sqr(3.0f * FOUND_STEP); }

/// Learns from a beam that has been refracted and has ended, and sets the next aim. A blocked beam still shows where
/// to aim, since the way may pass beside the blocker.
INLINE SearchEnd refine_search(Search* search, const Beam* beam, BeamEnd end, Target target) {
    if (end == BEAM_TOO_SLANTED && search->least_miss == INFINITY) {
        // As the straight line to a low sun is, from under water.
        search->aim = unit(search->aim + beam->direction);
        return ++search->beams <= MAX_STEEPENINGS ? SEARCH_GOES_ON : SEARCH_FAILED;
    }
    const float3 span = towards(target, beam->origin), direction = beam->direction;
    const float distance = target.w == 0.0f ? 1.0f : dot(span, direction);
    const float3 offset = span - distance * direction;
    // Rounding alone may leave this much of an offset.
    const float noise = 0x1p-20f * max3(fabs(target.xyz));
    const float miss = fmax(approx_length(offset) - noise, 0.0f) / distance;

    const float3 along_u = target.w * beam->u.origin + distance * beam->u.direction;
    const float3 along_v = target.w * beam->v.origin + distance * beam->v.direction;
    const float area = dot(cross(along_u, along_v), direction);
    const Basis basis = basis_around(search->aim);
    const float3 step =
        (basis.x * dot(cross(offset, along_v), direction) + basis.y * dot(cross(along_u, offset), direction)) / area;
    const float length = approx_length(step);

    const bool is_usable =
        (end == BEAM_ARRIVES || end == BEAM_BLOCKED) && beam->is_refracted && distance > 0.0f && length < INFINITY;
    if (is_usable && miss < FOUND_MISS && (length < FOUND_STEP || miss == 0.0f)) {
        if (end == BEAM_ARRIVES) {
            if (length < FOUND_STEP) search->aim = unit(search->aim + step);
            search->spread = fabs(area);
            return SEARCH_FOUND;
        }
        // A slanting emitter blocks a beam that is a little off, so there is one more try.
        if (search->was_blocked || miss < 0x1p-16f) return SEARCH_FAILED;
        search->was_blocked = true;
    }
    if (is_usable && miss < search->least_miss) {
        search->best = search->aim;
        search->least_miss = miss;
        search->step = step * fmin(MAX_SEARCH_STEP / length, 1.0f);
    } else {
        search->step *= 0.5f;
    }
    search->aim = unit(search->best + search->step);
    return search->least_miss < INFINITY && ++search->beams < MAX_SEARCH_BEAMS ? SEARCH_GOES_ON : SEARCH_FAILED;
}
