// What the kernels that shade a path have in common.
#pragma once

#include "glass/passage.cl"

/// What a path gathers in one step, where there is clear glass.
typedef struct {
    /// How many of the lights that it has met are contested. See `claim_light`.
    uint contests;
    /// NO_INDEX until it takes one, by the counter that follows.
    uint connection;
    __global uint* free_connections;
} GlassStep;

/// What the shading of one path works with.
typedef struct {
    const Scene* scene;
    const Pool* pool;
    __constant Frame* frame;
    /// The path's position in the ray queue.
    uint queued;
    GlassStep* glass;
    /// Null unless the path is for training.
    __global StepRecord* record;
} Step;

INLINE void queue_ray(const Pool* pool, __global Counters* counters, uint capacity, const Path* path) {
    store_path(pool, (counters->copy ^ 1) * capacity + atomic_inc(&counters->next_rays), path);
}

/// Puts the path into the next ray queue, or frees its slot.
INLINE void finish_step(const Pool* pool, __global Counters* counters, uint capacity, Path* path, bool goes_on) {
    if (goes_on && path_steps(path->state) < PATH_STEPS) {
        ++path->state;
        queue_ray(pool, counters, capacity, path);
    } else {
        pool->free_slots[atomic_inc(&counters->free_slots)] = path->slot;
    }
}

/// How much of a ray to a point on a light is traced, so that it stops short by that point's rounding error.
INLINE float shadow_ray_length(float distance, float3 point) {
    return distance * (1.0f - 0x1p-12f) - 0x1p-19f * max3(fabs(point));
}

// Only full shading has these two options, which would slow every other render by 1%.
#ifdef FULL_SHADING
INLINE bool clamps_indirect(__constant Frame* frame) { return frame->clamp_indirect < INFINITY; }
INLINE bool filters_glossy(__constant Frame* frame) { return frame->filter_glossy > 0.0f; }
#else
INLINE bool clamps_indirect(__constant Frame* frame) { return false; }
INLINE bool filters_glossy(__constant Frame* frame) { return false; }
#endif

/// --clamp-indirect, for light that reaches the camera after `bounces`.
INLINE float3 clamp_indirect_light(__constant Frame* frame, float3 light, uint bounces) {
    if (!clamps_indirect(frame) || bounces <= 1 || !(mean3(light) > frame->clamp_indirect)) return light;
    return light * approx_divide(frame->clamp_indirect, mean3(light));
}

/// The least pdf of the directions that the path has sampled, where --filter-glossy needs it.
INLINE float least_pdf(const Step* step, const Path* path) {
    if (!filters_glossy(step->frame) || path->state & PATH_FROM_CAMERA) return INFINITY;
    return step->pool->least_pdf[path->slot];
}

/// The least alpha that --filter-glossy leaves to a surface, after a direction with that pdf. The formula is Cycles'.
INLINE float glossy_blur(__constant Frame* frame, float pdf) {
    if (!filters_glossy(frame) || !(pdf < frame->filter_glossy)) return 0.0f;
    return 0.5f * safe_sqrt(1.0f - approx_divide(pdf, frame->filter_glossy));
}
