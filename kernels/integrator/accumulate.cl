#pragma once

#include "film/sum.cl"
#include "integrator/pool.cl"

/// Adds the paths that ended in this step to the film.
KERNEL(accumulate) {
    if (get_global_id(0) == 0) counters->traced_shadow_rays += counters->shadow_rays;
    const uint finished = counters->first_finished + get_global_id(0);
    if (finished >= counters->free_slots) return;
    const Pool pool = THIS_POOL;
    const uint slot = pool.free_slots[finished];
    const float4 sample = pool.radiance[slot];
    const uint pixel = pool.pixel[slot];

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

    // The sample's own bits are as good as a random number, and depend on nothing else.
    const float dither =
        word_to_unit(hash_with(hash_with(pixel, as_uint(color.x)), as_uint(color.y) + as_uint(color.z)));
    __global ulong* sums = film + (size_t)pixel * FILM_CHANNELS;
    add_to_sum(sums, to_fixed(color.x, dither));
    add_to_sum(sums + 1, to_fixed(color.y, dither));
    add_to_sum(sums + 2, to_fixed(color.z, dither));
    add_to_sum(sums + 3, (ulong)(sample.w * FILM_ALPHA_SCALE));
}
