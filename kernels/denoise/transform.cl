// What a block's fits have in common. Moon et al. 2014, "Adaptive Rendering Based on Weighted Local Regression".
#pragma once

#include "denoise/features.cl"
#include "denoise/matrix.cl"

#define EACH_FEATURE(i) _Pragma("unroll") for (int i = 0; i < FEATURE_COUNT; ++i)

#define FOR_BLOCK_AND_APRON(pixel, tile, block)                                                                        \
    FOR_POINTS(pixel, (block)*DENOISE_BLOCK - DENOISE_APRON, ((block) + 1) * DENOISE_BLOCK + DENOISE_APRON - 1,        \
               grid_size(tile, 1))

/// With x and y counted from the block's corner, so that no bit depends on where the tile lies.
INLINE void features_in_block(const Tile* tile, int2 block, int2 pixel, float* values) {
    Features features = load_features(tile, pixel);
    features.rest.yz = convert_float2(pixel - block * DENOISE_BLOCK);
    unpack_features(features, values);
}

/// Stores the directions whose variance is above the noise along them first, and the others last.
INLINE void store_transform(const Tile* tile, int2 block, const float* covariance, const float* noise) {
    float matrix[FEATURE_COUNT * FEATURE_COUNT], vectors[FEATURE_COUNT * FEATURE_COUNT];
    EACH_FEATURE(i) EACH_FEATURE(j) matrix[i * FEATURE_COUNT + j] = covariance[i > j ? LOWER(i, j) : LOWER(j, i)];
    diagonalise(matrix, vectors, FEATURE_COUNT);
    int rank = 0, dropped = FEATURE_COUNT;
#pragma unroll 1
    for (int k = 0; k < FEATURE_COUNT; ++k) {
        float noise_along = 0.0f;
        EACH_FEATURE(i) noise_along += sqr(vectors[k * FEATURE_COUNT + i]) * noise[i];
        const bool kept = matrix[k * (FEATURE_COUNT + 1)] > tile->tuning->rank_threshold * noise_along + 1e-5f;
        const int first = BLOCK_TRANSFORM + FEATURE_COUNT * (kept ? rank++ : --dropped);
        EACH_FEATURE(i) store_block(tile, first + i, block, vectors[k * FEATURE_COUNT + i]);
    }
    store_block(tile, BLOCK_RANK, block, rank);
}

/// Centres the block's features, scales them to [-1, 1], and finds their principal directions.
DENOISE_KERNEL(construct_transform) {
    FOR_THIS_POINT(DENOISE_BLOCK);
    float values[FEATURE_COUNT + 1], mean[FEATURE_COUNT], low[FEATURE_COUNT], high[FEATURE_COUNT];
    EACH_FEATURE(i) mean[i] = 0.0f, low[i] = INFINITY, high[i] = -INFINITY;
    float count = 0.0f;
    FOR_BLOCK_AND_APRON(pixel, &tile, at) {
        features_in_block(&tile, at, pixel, values);
        EACH_FEATURE(i) mean[i] += values[i], low[i] = fmin(low[i], values[i]), high[i] = fmax(high[i], values[i]);
        ++count;
    }
    float scale[FEATURE_COUNT];
    EACH_FEATURE(i) {
        mean[i] /= count;
        // Rounding errors are no feature.
        const float range = fmax(fmax(high[i] - mean[i], mean[i] - low[i]), 1e-2f * fabs(mean[i]) + 1e-6f);
        scale[i] = 1.0f / range;
        store_block(&tile, BLOCK_MEAN + i, at, mean[i]);
        store_block(&tile, BLOCK_RANGE + i, at, range);
    }

    float covariance[TRIANGLE_SIZE(FEATURE_COUNT)] = {0.0f}, noise[FEATURE_COUNT] = {0.0f};
    FOR_BLOCK_AND_APRON(pixel, &tile, at) {
        features_in_block(&tile, at, pixel, values);
        EACH_FEATURE(i) values[i] = (values[i] - mean[i]) * scale[i];
        add_outer_product(covariance, values, 1.0f / count, FEATURE_COUNT);
        unpack_features(load_feature_variances(&tile, pixel), values);
        EACH_FEATURE(i) noise[i] += values[i] * sqr(scale[i]) / count;
    }
    store_transform(&tile, at, covariance, noise);
}

/// The pilot's second derivative along a direction, from the parabola that fits it best.
INLINE float curvature_along(const Tile* tile, int2 block, const float* direction, float offset) {
    float gram[TRIANGLE_SIZE(3)] = {0.0f};
    float3 sides[3] = {(float3)(0.0f), (float3)(0.0f), (float3)(0.0f)};
    FOR_BLOCK_AND_APRON(pixel, tile, block) {
        float values[FEATURE_COUNT + 1], z = -offset;
        features_in_block(tile, block, pixel, values);
        EACH_FEATURE(i) z += direction[i] * values[i];
        const float powers[3] = {1.0f, z, z * z}, weight = pixel_weight(tile, pixel);
        add_outer_product(gram, powers, weight, 3);
        const float3 pilot = weight * load_mean(tile, PLANE_PILOTS, pixel).xyz;
        sides[0] += pilot, sides[1] += z * pilot, sides[2] += z * z * pilot;
    }
    // A direction with only two values, as across an edge, has no curvature to be seen.
    gram[LOWER(2, 2)] += 1e-2f * gram[0];
    cholesky_factor(gram, 3);
    cholesky_solve(gram, sides, 3);
    return 2.0f * approx_sqrt(squared(sides[2]));
}

/// Narrows the weights along each kept direction as the colour curves along it. The fits measure distances feature by
/// feature, so each feature gets its share of those bandwidths. Also sets what slopes cost.
DENOISE_KERNEL(estimate_bandwidths) {
    FOR_THIS_POINT(DENOISE_BLOCK);
    __constant DenoiseTuning* tuning = tile.tuning;
    float brightness = FAINT_SQUARED, variance = 0.0f, count = 0.0f;
    FOR_BLOCK_AND_APRON(pixel, &tile, at) {
        brightness += squared(load_mean(&tile, PLANE_PILOTS, pixel).xyz);
        variance += load(&tile, PLANE_HALVES, pixel).w;
        ++count;
    }
    const float sharpening = power_of(clamp(variance / brightness, 1e-4f, 4.0f), -tuning->metric_power);
    const float nearness = sqr(load_block(&tile, BLOCK_MEAN + FEATURE_NEARNESS, at)) + FAINT;
    float metric[FEATURE_COUNT + 1], ridge[FEATURE_COUNT + 1];
    unpack_features(spread_weights(tuning->metric, 1.0f / nearness), metric);
    unpack_features(spread_weights(tuning->ridge, nearness), ridge);

    const int rank = load_block(&tile, BLOCK_RANK, at);
#pragma unroll 1
    for (int k = 0; k < rank; ++k) {
        float direction[FEATURE_COUNT], offset = 0.0f;
        EACH_FEATURE(i) {
            direction[i] =
                load_block(&tile, BLOCK_TRANSFORM + k * FEATURE_COUNT + i, at) / load_block(&tile, BLOCK_RANGE + i, at);
            offset += direction[i] * load_block(&tile, BLOCK_MEAN + i, at);
        }
        const float relative = curvature_along(&tile, at, direction, offset) * approx_rsqrt(brightness / count);
        EACH_FEATURE(i) metric[i] += tuning->curvature * relative * sqr(direction[i]);
    }
    EACH_FEATURE(i) {
        store_block(&tile, BLOCK_METRIC + i, at, metric[i] * sharpening);
        store_block(&tile, BLOCK_RIDGE + i, at,
                    ridge[i] + tuning->range_ridge * sqr(load_block(&tile, BLOCK_RANGE + i, at)));
    }
}
