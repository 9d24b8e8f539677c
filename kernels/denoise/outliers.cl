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

/// The variance of a half, from the differences between the halves of similar pixels nearby.
DENOISE_KERNEL(estimate_variance) {
    FOR_THIS_POINT(1);
    const Features centre = load_features(&tile, at), metric = fixed_metric(&tile, centre);
    float total = FAINT, sum = 0.0f;
    FOR_WINDOW(other, &tile, at, VARIANCE_RADIUS) {
        const float distance =
            tile.tuning->variance_screen * screen_distance(other, at) +
            tile.tuning->variance_features * feature_distance(metric, difference(load_features(&tile, other), centre));
        const float weight =
            pixel_weight(&tile, other) * (all(other == at) ? tile.tuning->variance_own : falloff(distance));
        total += weight;
        sum += weight * squared(load(&tile, PLANE_TRIMMED, other).xyz - load(&tile, PLANE_TRIMMED + 1, other).xyz);
    }
    for (int h = 0; h < 2; ++h)
        store(&tile, PLANE_HALVES + h, at, (float4)(load(&tile, PLANE_TRIMMED + h, at).xyz, 0.5f * sum / total));
}
