#pragma once

#include "film/sum.cl"
#include "integrator/passes.cl"

INLINE void add_value(__constant Frame* frame, __global ulong* sum, float scaled, float dither) {
    const uint level_size = FILM_CHANNELS + LAYER_CHANNELS * (frame->aovs.layers + (frame->second_half != NO_INDEX));
    const float step = 1ul << FILM_LEVEL_BITS;
#pragma unroll 1
    for (uint end = level_size; end < frame->film_channels && scaled * step <= SAMPLE_LIMIT; end += level_size) {
        scaled *= step;
        sum += level_size;
    }
    add_to_sum(sum, to_fixed(scaled, dither));
}

INLINE void add_color(__constant Frame* frame, __global ulong* sums, float3 scaled, float dither) {
    add_value(frame, sums, scaled.x, dither);
    add_value(frame, sums + 1, scaled.y, dither);
    add_value(frame, sums + 2, scaled.z, dither);
}

#ifdef LIGHT_PASSES
/// Moves a path's layers to the film. `gain` is what became of its colour, so that they still add up to that.
INLINE void accumulate_layers(const Pool* pool, uint slot, __global ulong* sums, float3 gain, float dither) {
    const float3 tally_gain = (float3)(pool->frame->film_scale, pool->frame->film_scale, FILM_ALPHA_SCALE);
#pragma unroll 1
    for (uint layer = 0; layer < pool->frame->aovs.layers; ++layer, sums += LAYER_CHANNELS) {
        __global float4* held = path_layer(pool, slot, layer);
        float3 scale = is_tally(pool, layer) ? tally_gain : gain;
        if (layer == see_through_layer(pool, SEE_THROUGH_SHARE)) scale = FILM_ALPHA_SCALE;
        // fmax turns NaN into 0.
        const float3 value = fmin(fmax(held->xyz * scale, 0.0f), SAMPLE_LIMIT);
        *held = 0.0f;
        add_color(pool->frame, sums, value, dither);
    }
}
#endif

/// Adds the paths that ended in this step to the film.
KERNEL(accumulate) {
    if (get_global_id(0) == 0) counters->traced_shadow_rays += counters->shadow_rays;
    const uint finished = counters->first_finished + get_global_id(0);
    if (finished >= counters->free_slots) return;
    const Pool pool = THIS_POOL;
    const uint slot = pool.free_slots[finished];
    const PathSlot ended = pool.slots[slot];
    const float4 sample = ended.radiance;
    const uint pixel = ended.pixel;

    float3 color = sample.xyz;
    if (any(isnan(color))) {
        atomic_inc(&counters->invalid_samples);
        color = 0.0f;
    }
    color = clamp(color, 0.0f, FLT_MAX);
    if (max3(color) > frame->clamp) color = fmin(color * (frame->clamp / max3(color)), frame->clamp);
    color *= frame->film_scale;
    if (max3(color) > SAMPLE_LIMIT) atomic_inc(&counters->limited_samples);
    color = fmin(color, SAMPLE_LIMIT);

    const float dither = word_to_unit(ended.dither);
    __global ulong* sums = film + (size_t)(pixel & ~PIXEL_SECOND_HALF) * frame->film_channels;
    add_color(frame, sums, color, dither);
    add_to_sum(sums + 3, (ulong)(sample.w * FILM_ALPHA_SCALE));
    if (pixel & PIXEL_SECOND_HALF && frame->second_half != NO_INDEX)
        add_color(frame, sums + frame->second_half, color, dither);
#ifdef LIGHT_PASSES
    accumulate_layers(&pool, slot, sums + FILM_CHANNELS, color / sample.xyz, dither);
#endif
}
