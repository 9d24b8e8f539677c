// Readies the colour's halves for filtering.
#pragma once

#include "denoise/features.cl"

/// Dims a half that is far above both its neighbours and the other half. return_energy makes up for it.
DENOISE_KERNEL(remove_outliers) {
    FOR_THIS_POINT(1);
    float count = FAINT, sum = 0.0f, squares = 0.0f;
    FOR_WINDOW(other, &tile, at, OUTLIER_RADIUS) {
        const float weight = all(other == at) ? 0.0f : pixel_weight(&tile, other);
        const float a = mean3(load(&tile, PLANE_DEMODULATED, other).xyz);
        const float b = mean3(load(&tile, PLANE_DEMODULATED + 1, other).xyz);
        count += 2.0f * weight;
        sum += weight * (a + b);
        squares += weight * (a * a + b * b);
    }
    const float mean = sum / count;
    const float usual = mean + tile.tuning->outlier_deviations * safe_sqrt(squares / count - sqr(mean));
    for (int h = 0; h < 2; ++h) {
        const float4 own = load(&tile, PLANE_DEMODULATED + h, at);
        const float other_half = mean3(load(&tile, PLANE_DEMODULATED + 1 - h, at).xyz);
        const float limit = fmax(fmax(usual, tile.tuning->outlier_ratio * other_half), 0.0f);
        const bool is_outlier = count >= 1.0f && mean3(own.xyz) > limit;
        store(&tile, PLANE_TRIMMED + h, at, is_outlier ? own * (limit / mean3(own.xyz)) : own);
    }
}

/// Of similar pixels at every `stride`: the mean colour, and a half's variance by the differences between the halves.
INLINE float4 nearby_variance(const Tile* tile, int2 at, int stride, float own_weight) {
    const Features centre = load_features(tile, at), metric = fixed_metric(tile, centre);
    float4 sum = 0.0f;
    float total = FAINT;
    FOR_POINTS(step, (int2)(0), (int2)(2 * VARIANCE_RADIUS), (int2)(2 * VARIANCE_RADIUS + 1)) {
        const int2 other = at + stride * (step - VARIANCE_RADIUS);
        if (any(other < 0) || any(other >= grid_size(tile, 1))) continue;
        const float distance =
            tile->tuning->variance_screen * screen_distance(step, (int2)(VARIANCE_RADIUS)) +
            tile->tuning->variance_features * feature_distance(metric, difference(load_features(tile, other), centre));
        const float weight = pixel_weight(tile, other) * (all(other == at) ? own_weight : falloff(distance));
        const float3 a = load(tile, PLANE_TRIMMED, other).xyz, b = load(tile, PLANE_TRIMMED + 1, other).xyz;
        total += weight;
        sum += 0.5f * weight * (float4)(a + b, squared(a - b));
    }
    return sum / total;
}

/// Where few paths find light, a patch that none did looks free of noise. It gets some of the variance around it.
DENOISE_KERNEL(estimate_variance) {
    FOR_THIS_POINT(1);
    const float4 near = nearby_variance(&tile, at, 1, tile.tuning->variance_own);
    const float4 far = nearby_variance(&tile, at, SPARSE_STRIDE, 1.0f);
    const float sparseness = far.w / (far.w + tile.tuning->sparse_noise * squared(far.xyz) + FAINT_SQUARED);
    const float variance = fmax(near.w, tile.tuning->sparse_share * sparseness * far.w);
    for (int h = 0; h < 2; ++h)
        store(&tile, PLANE_HALVES + h, at, (float4)(load(&tile, PLANE_TRIMMED + h, at).xyz, variance));
}
