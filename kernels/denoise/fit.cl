// Weighted least squares in each window.
#pragma once

#include "denoise/matrix.cl"
#include "denoise/window.cl"

/// A constant, the features and the pilot.
#define UNKNOWNS (FEATURE_COUNT + 2)

/// Makes slopes costly where the colour or the features are noisy, and along the directions that the block dropped.
INLINE void regularise(const Tile* tile, int index, int2 at, const WindowPixel* centre, float* gram) {
    __constant DenoiseTuning* tuning = tile->tuning;
    const int2 block = at / DENOISE_BLOCK;
    const float brightness = squared(centre->pilot.xyz) + FAINT_SQUARED;
    const float noise = power_of(clamp(load(tile, PLANE_HALVES, at).w / brightness, 1e-9f, 4.0f), tuning->ridge_power);
    float values[UNKNOWNS], variances[FEATURE_COUNT + 1], ranges[FEATURE_COUNT + 1];
    unpack_features(load_block_features(tile, BLOCK_RIDGE, block), values);
    unpack_features(load_feature_variances(tile, at), variances);
#pragma unroll
    for (int i = 0; i < FEATURE_COUNT; ++i) {
        gram[LOWER(i + 1, i + 1)] +=
            noise * tuning->bandwidths[index].ridge * values[i] + tuning->noise_ridge * gram[0] * variances[i];
    }
    gram[LOWER(FEATURE_PILOT + 1, FEATURE_PILOT + 1)] += noise * tuning->bandwidths[index].pilot_ridge * brightness;

    unpack_features(load_block_features(tile, BLOCK_RANGE, block), ranges);
#pragma unroll 1
    for (int k = load_block(tile, BLOCK_RANK, block); k < FEATURE_COUNT; ++k) {
        values[0] = 0.0f;
        unpack_features(load_block_features(tile, BLOCK_TRANSFORM + k * FEATURE_COUNT, block), values + 1);
#pragma unroll
        for (int i = 0; i < FEATURE_COUNT; ++i) values[i + 1] *= ranges[i];
        add_outer_product(gram, values, tuning->dropped_ridge * gram[0], UNKNOWNS - 1);
    }
}

/// What is fitted: one half, or for the final pass the estimate with some of the colour.
INLINE float4 fitted_color(const Tile* tile, int index, int half_index, int2 at) {
    if (!is_final(index)) return load(tile, PLANE_HALVES + half_index, at);
    return mix(load(tile, PLANE_ESTIMATE, at), load_mean(tile, PLANE_HALVES, at), tile->tuning->final_color);
}

/// Fits the window around each point of the bandwidth's grid, for each half.
DENOISE_KERNEL(fit_windows) {
    __constant DenoiseTuning* tuning = &pass->tuning;
    const int index = pass->index, spacing = tuning->bandwidths[index].spacing;
    FOR_THIS_POINT(spacing);
    const int2 middle = at * spacing;
    const Window window = window_at(&tile, index, layer, middle);
    const WindowPixel centre = window_pixel(&tile, &window, middle);
    const float brightness = squared(centre.pilot.xyz) + centre.pilot.w;

    float gram[TRIANGLE_SIZE(UNKNOWNS)] = {0.0f}, squares = 0.0f;
    float3 sides[UNKNOWNS] = {(float3)(0.0f)};
    FOR_WINDOW(other, &tile, middle, tuning->bandwidths[index].radius) {
        const WindowPixel pixel = window_pixel(&tile, &window, other);
        const Features step = difference(pixel.features, centre.features);
        // Against the pilot, so that the sums do not cancel.
        const float3 color = fitted_color(&tile, index, layer, other).xyz - centre.pilot.xyz;
        const float discount = 1.0f + tuning->noise_discount * approx_divide(pixel.pilot.w, centre.pilot.w);
        const float weight =
            approx_divide(pixel_weight(&tile, other) * window_weight(&window, &centre, &pixel, step), discount);
        float row[UNKNOWNS] = {1.0f};
        unpack_features(step, row + 1);
        add_outer_product(gram, row, weight, UNKNOWNS);
#pragma unroll
        for (int i = 0; i < UNKNOWNS; ++i) sides[i] += weight * row[i] * color;
        squares += weight * squared(color);
    }
    const float support = gram[0] + FAINT;
    regularise(&tile, index, middle, &centre, gram);
    cholesky_factor(gram, UNKNOWNS);
    const float residual = fmax(squares - 3.0f * mean3(cholesky_solve(gram, sides, UNKNOWNS)), 0.0f) / support;

    const float misfit =
        fmin((residual + tuning->noise_tolerance * load(&tile, PLANE_HALVES, middle).w) / brightness, 1e4f);
    const float confidence = pixel_weight(&tile, middle) * power_of(misfit + 1e-6f, -tuning->residual_power) *
                             power_of(support + 1e-3f, -tuning->support_power);
    store(&tile, window.model_plane, at, (float4)(centre.pilot.xyz + sides[0], confidence));
#pragma unroll
    for (int part = 0; part < 3; ++part) {
        const float3 a = sides[4 * part + 1], b = sides[4 * part + 2], c = sides[4 * part + 3], d = sides[4 * part + 4];
        store(&tile, window.model_plane + 1 + part, at, (float4)(a.x, b.x, c.x, d.x));
        store(&tile, window.model_plane + 4 + part, at, (float4)(a.y, b.y, c.y, d.y));
        store(&tile, window.model_plane + 7 + part, at, (float4)(a.z, b.z, c.z, d.z));
    }
}
