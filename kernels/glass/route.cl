// Decides which ways through clear glass are searched for a light sample. See docs/internals/light-transport.md.
#pragma once

#include "medium/solids.cl"
#include "sampling/hash.cl"

/// A point on a light with w = 1, or the direction of a distant light with w = 0.
typedef float4 Target;

INLINE Target target_along(float3 origin, float3 direction, float distance) {
    return distance < INFINITY ? (float4)(origin + direction * distance, 1.0f) : (float4)(direction, 0.0f);
}

/// Of unit length only for a distant light.
INLINE float3 towards(Target target, float3 from) { return target.xyz - from * target.w; }

// A route is a set of these. Without any, the sample takes a plain shadow ray.
#define ROUTE_SHEETS 1u /* the straight line may cross thin sheets */
#define ROUTE_SOLIDS 2u /* it may cross solids, and the refracted way is searched from there */
#define ROUTE_LENSES 4u /* further ways are searched from random points of a lens */

// Searching costs many rays, and pays only for light that paths rarely find. These are the least pdfs of its samples:
// from the straight line, for a lamp or an emitter and for distant light through a lens; and from the lens itself.
#define LOCAL_LIGHT_PDF 4.0f
#define DISTANT_LIGHT_PDF 100.0f
#define LENS_LIGHT_PDF 500.0f

INLINE __global const GlassBox* glass_box(const Scene* scene, uint index) {
    return ARENA(GlassBox, scene->materials, scene->layout->glass.boxes) + index;
}

INLINE bool box_holds(GlassBox box, float3 point) {
    return min3(fmin(point - box.low.xyz, box.high.xyz - point)) >= 0.0f;
}

/// How many boxes count as lenses for a vertex in these solids. From within, a pane does too: shallow water is one.
INLINE uint lens_count(const Scene* scene, SolidStack solids) {
    return solids != 0 ? scene->layout->glass.solids : scene->layout->glass.lenses;
}

/// `pdf` is that of the light sample, and INFINITY for a delta light.
INLINE uint glass_route(const Scene* scene, float3 origin, SolidStack solids, Target target, float pdf) {
    const float3 span = towards(target, origin);
    const float3 inverse = approx_recip(copysign(fmax(fabs(span), 1e-18f * max3(fabs(span))), span));
    const bool is_distant = target.w == 0.0f;
    uint route = lens_count(scene, solids) > 0 && pdf > LENS_LIGHT_PDF ? ROUTE_LENSES : 0;
    const bool skips_lenses = !(pdf > (is_distant ? DISTANT_LIGHT_PDF : LOCAL_LIGHT_PDF));
#pragma unroll 1
    for (uint i = skips_lenses ? scene->layout->glass.lenses : 0; i < scene->layout->glass.count; ++i) {
        const GlassBox box = *glass_box(scene, i);
        const float3 low = (box.low.xyz - origin) * inverse, high = (box.high.xyz - origin) * inverse;
        const float enter = fmax(max3(fmin(low, high)), 0.0f);
        if (enter > fmin(min3(fmax(low, high)), is_distant ? INFINITY : 1.0f) * 1.0001f) continue;

        // Distant light leaves a pane as it came, so one try finds it, whatever its size.
        route |= as_uint(box.low.w) == GLASS_SHEET     ? ROUTE_SHEETS
                 : is_distant || pdf > LOCAL_LIGHT_PDF ? ROUTE_SOLIDS
                                                       : 0;
    }
    return route;
}

/// The first box of solids that holds the point, or NO_INDEX.
INLINE uint solid_box_around(const Scene* scene, float3 point) {
#pragma unroll 1
    for (uint i = 0; i < scene->layout->glass.solids; ++i) {
        if (box_holds(*glass_box(scene, i), point)) return i;
    }
    return NO_INDEX;
}

INLINE bool is_in_lens(const Scene* scene, float3 point) {
    return solid_box_around(scene, point) < scene->layout->glass.lenses;
}

/// About the share of the directions from `position` that a box fills.
INLINE float apparent_size(GlassBox box, float3 position) {
    const float3 diagonal = box.high.xyz - box.low.xyz, offset = box.high.xyz + box.low.xyz - 2.0f * position;
    return approx_divide(dot(diagonal, diagonal), fmax(dot(offset, offset), dot(diagonal, diagonal)));
}

typedef struct {
    /// NO_INDEX where none is searched.
    uint box;
    float probability;
} LensChoice;

/// Chooses the lens to search, with a probability of at most `effort` in all.
INLINE LensChoice choose_lens(const Scene* scene, float3 position, SolidStack solids, float effort, float u) {
    const uint lenses = lens_count(scene, solids);
    float total = 0.0f;
#pragma unroll 1
    for (uint i = 0; i < lenses; ++i) total += apparent_size(*glass_box(scene, i), position);
    const float scale = approx_divide(effort, fmax(total, 1.0f));
    LensChoice choice = {NO_INDEX, 0.0f};
#pragma unroll 1
    for (uint i = 0; i < lenses && u >= 0.0f; ++i) {
        choice.probability = scale * apparent_size(*glass_box(scene, i), position);
        u -= choice.probability;
        if (u < 0.0f) choice.box = i;
    }
    return choice;
}

/// The direction of a random point in a box. From within, where that would favour grazing ones, any direction.
INLINE float3 aim_at_lens(const Scene* scene, uint lens, float3 position, uint key) {
    const GlassBox box = *glass_box(scene, lens);
    const float3 u =
        (float3)(word_to_unit(hash_with(key, 0)), word_to_unit(hash_with(key, 1)), word_to_unit(hash_with(key, 2)));
    const float3 span = box_holds(box, position) ? u - 0.5f : mix(box.low.xyz, box.high.xyz, u) - position;
    return unit_or(span, (float3)(0.0f, 1.0f, 0.0f));
}
