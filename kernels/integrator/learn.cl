// Takes the place of `accumulate` while training.
#pragma once

#include "film/sum.cl"
#include "guiding/generation.cl"
#include "guiding/records.cl"

/// Relative to its pixel. Brighter light counts as this much, or one firefly would be all that its region learns.
#define BRIGHTEST_LIGHT 20.0f
#define BRIGHTEST_UNSHADOWED 1000.0f

INLINE void add_moment(__global ulong* sum, float value) {
    // fmax turns NaN into 0.
    add_to_sum(sum, (ulong)(fmin(fmax(value, 0.0f), 0x1p24f) * TRAINING_SCALE));
}

INLINE void survey_path(__global SurveyedPath* surveyed, __global const PathRecord* path, float light) {
    surveyed->light = light;
    for (uint step = 0; step < min(path->steps, (uint)SURVEYED_STEPS); ++step) {
        const float4 point = path->records[step].position;
        if (as_uint(point.w) != NO_DIRECTION) surveyed->points[step] = point;
    }
}

INLINE void learn_light_sample(__global RegionSums* sums, __global const StepRecord* record, float arrived,
                               float importance) {
    const float square = sqr(arrived) * record->light_chance;
    add_moment(&sums->arrived_squares, square);
    add_moment(&sums->unshadowed_squares, sqr(fmin(record->unshadowed * importance, BRIGHTEST_UNSHADOWED)));
    add_moment(sums->lights + (uint)(record->light_choice * LIGHT_BINS), square * record->light_density);
}

INLINE void learn_next_ray(__global RegionSums* sums, __global const StepRecord* record, float3 axis, float light,
                           uint later_steps) {
    const float square = sqr(light) * record->chance;
    add_to_sum(&sums->vertices, 1);
    add_to_sum(&sums->survivors, later_steps > 0);
    add_to_sum(&sums->later_steps, later_steps);
    add_moment(&sums->light_squares, square);
    add_moment(&sums->weight_squares, sqr(record->weight));
    if (record->bounces == 0) {
        add_moment(&sums->first_light_squares, square);
        add_moment(&sums->first_weight_squares, sqr(record->weight));
        add_moment(&sums->first_products, light * record->weight);
    }

    const float3 w = to_local(basis_around(axis), decode_direction(record->direction));
    if (!(w.z > 0.0f && record->diffuse_share > 0.0f)) return;
    const uint2 bin = direction_bin(w);
    add_moment(sums->directions + bin.y * DIRECTION_SIDE + bin.x, light * record->diffuse_share);
}

/// Adds what the paths that ended in this step have found to the training sums.
KERNEL(learn) {
    if (get_global_id(0) == 0) counters->traced_shadow_rays += counters->shadow_rays;
    const uint finished = counters->first_finished + get_global_id(0);
    if (finished >= counters->free_slots) return;
    const Pool pool = THIS_POOL;
    const uint slot = pool.free_slots[finished];
    __global const PathRecord* path = path_record(pool_memory, frame, slot);
    const uint steps = path->steps, recorded = min(steps, (uint)RECORDED_STEPS);
    const float total = gathered_light(&pool, slot), importance = path->importance;
    if (!(total < INFINITY)) return;

    __global SurveyedPath* survey = (__global SurveyedPath*)film;
    if (path->sample < SURVEYED_SAMPLES)
        survey_path(survey + (pool.slots[slot].pixel & ~PIXEL_SECOND_HALF) * SURVEYED_SAMPLES + path->sample, path,
                    total);

    __constant TrainingLayout* training = &frame->guiding.training;
    if (training->nodes == NO_INDEX) return;
    __global RegionSums* all_sums = (__global RegionSums*)(survey + frame->width * frame->height * SURVEYED_SAMPLES);
    __global const Region* regions = ARENA(Region, guiding, training->regions);
#pragma unroll 1
    for (uint step = 0; step < recorded; ++step) {
        __global const StepRecord* record = path->records + step;
        const float4 point = record->position;
        if (as_uint(point.w) == NO_DIRECTION) continue;
        const uint region =
            find_region(ARENA(RegionNode, guiding, training->nodes), point.xyz, decode_direction(as_uint(point.w)));
        float after_step = total;
        if (step + 1 < steps) after_step = step + 1 < RECORDED_STEPS ? record[1].light_at_start : path->light_at_start;
        const float arrived = clamp((after_step - record->light_at_vertex) * importance, 0.0f, BRIGHTEST_LIGHT);
        const float later = clamp((total - after_step) * importance, 0.0f, BRIGHTEST_LIGHT);
        if (record->light_chance > 0.0f) learn_light_sample(all_sums + region, record, arrived, importance);
        if (record->weight > 0.0f)
            learn_next_ray(all_sums + region, record, regions[region].axis.xyz, later, steps - step - 1);
    }
}
