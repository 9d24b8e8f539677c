// Rousselle et al. 2012, "Adaptive Rendering with Non-Local Means Filtering".
#pragma once

#include "denoise/features.cl"

/// The mean squared difference between the patches around two pixels, in variances, less what is `forgiven` of the
/// noise's part. Their middles count `middle` times.
INLINE float patch_distance(const Tile* tile, int plane, int2 a, int2 b, float forgiven, float middle) {
    const int2 last = grid_size(tile, 1) - 1;
    float sum = 0.0f;
#pragma unroll
    for (int y = -PATCH_RADIUS; y <= PATCH_RADIUS; ++y) {
#pragma unroll
        for (int x = -PATCH_RADIUS; x <= PATCH_RADIUS; ++x) {
            const float4 p = load(tile, plane, clamp(a + (int2)(x, y), (int2)(0), last));
            const float4 q = load(tile, plane, clamp(b + (int2)(x, y), (int2)(0), last));
            const float excess = squared(p.xyz - q.xyz) - forgiven * (p.w + fmin(p.w, q.w));
            sum += (x == 0 && y == 0 ? middle : 1.0f) * approx_divide(excess, p.w + q.w + FAINT_SQUARED);
        }
    }
    return fmax(approx_divide(sum, sqr(2 * PATCH_RADIUS + 1) - 1.0f + middle), 0.0f);
}

/// Prefilters one half of one signal, with weights from the other half so that they do not follow its noise.
DENOISE_KERNEL(non_local_means) {
    FOR_THIS_POINT(1);
    float4 result = load(&tile, PLANE_SIGNALS + layer, at);
    if (result.w > 0.0f) {
        float4 sum = 0.0f;
        FOR_WINDOW(other, &tile, at, GUIDE_SEARCH_RADIUS) {
            const float distance = patch_distance(&tile, PLANE_SIGNALS + (layer ^ 1), at, other, 0.0f, 1.0f);
            sum += falloff(tile.tuning->prefilter[layer / 2] * distance) *
                   (float4)(load(&tile, PLANE_SIGNALS + layer, other).xyz, 1.0f);
        }
        result = sum / sum.w;
    }
    store(&tile, PLANE_FILTERED_SIGNALS + layer, at, result);
}

/// A first estimate from each half of the colour alone. It steers the fit of the other half.
DENOISE_KERNEL(filter_pilot) {
    FOR_THIS_POINT(1);
    __constant DenoiseTuning* tuning = tile.tuning;
    const Features centre = load_features(&tile, at), metric = fixed_metric(&tile, centre);
    float4 sum = 0.0f;
    float total = FAINT;
    FOR_WINDOW(other, &tile, at, PILOT_SEARCH_RADIUS) {
        const float distance =
            tuning->pilot_screen * screen_distance(other, at) +
            tuning->pilot_features * feature_distance(metric, difference(load_features(&tile, other), centre)) +
            tuning->pilot_color *
                patch_distance(&tile, PLANE_HALVES + layer, at, other, tuning->pilot_forgiven, tuning->pilot_middle);
        const float weight = pixel_weight(&tile, other) * falloff(distance);
        total += weight;
        sum += weight * (float4)(1.0f, 1.0f, 1.0f, weight) * load(&tile, PLANE_HALVES + layer, other);
    }
    store(&tile, PLANE_PILOTS + layer, at, sum / total / (float4)(1.0f, 1.0f, 1.0f, total));
}
