// What a training path notes of its steps, for the kernel `learn`.
#pragma once

#include "integrator/path.cl"

INLINE bool is_training(__constant Frame* frame) { return frame->guiding.training.records != 0; }

INLINE __global PathRecord* path_record(__global uint4* pool_memory, __constant Frame* frame, uint slot) {
    return (__global PathRecord*)(pool_memory + frame->guiding.training.records) + slot;
}

INLINE float gathered_light(const Pool* pool, uint slot) { return mean3(pool->slots[slot].radiance.xyz); }

/// Returns the record of the step that begins, or null where it has none.
INLINE __global StepRecord* begin_step_record(__global uint4* pool_memory, const Pool* pool, __constant Frame* frame,
                                              const Path* path) {
    if (!is_training(frame)) return 0;
    __global PathRecord* whole = path_record(pool_memory, frame, path->slot);
    const uint step = path_steps(path->state);
    whole->steps = step + 1;
    if (step == 0) {
        whole->sample = path->sampler.sample;
        whole->importance = path->importance;
    }
    if (step == RECORDED_STEPS) whole->light_at_start = gathered_light(pool, path->slot);
    if (step >= RECORDED_STEPS) return 0;

    __global StepRecord* record = whole->records + step;
    record->position.w = as_float(NO_DIRECTION);
    record->light_at_start = gathered_light(pool, path->slot);
    record->light_chance = 0.0f;
    record->weight = 0.0f;
    record->bounces = path_bounces(path->state);
    return record;
}
