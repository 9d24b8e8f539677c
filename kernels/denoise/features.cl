// A pixel's features, as vectors.
#pragma once

#include "denoise/tile.cl"

/// A value for each feature. `rest` is emission, x and y, and then the pilot's brightness, which only fits use.
typedef struct {
    float4 geometry, surface, rest;
} Features;

#define FEATURE_NEARNESS 3
#define FEATURE_X 9
#define FEATURE_PILOT FEATURE_COUNT

INLINE Features load_features(const Tile* tile, int2 at) {
    const Features features = {load(tile, PLANE_GEOMETRY, at), load(tile, PLANE_SURFACE, at),
                               (float4)(load(tile, PLANE_LIGHT, at).x, at.x, at.y, 0.0f)};
    return features;
}

INLINE Features difference(Features a, Features b) {
    const Features result = {a.geometry - b.geometry, a.surface - b.surface, a.rest - b.rest};
    return result;
}

INLINE Features product(Features a, Features b) {
    const Features result = {a.geometry * b.geometry, a.surface * b.surface, a.rest * b.rest};
    return result;
}

INLINE float feature_dot(Features a, Features b) {
    const float4 sum = a.geometry * b.geometry + a.surface * b.surface + a.rest * b.rest;
    return sum.x + sum.y + sum.z + sum.w;
}

/// The squared length of a step in a metric.
INLINE float feature_distance(Features metric, Features step) { return feature_dot(metric, product(step, step)); }

/// Fills FEATURE_COUNT + 1 values.
INLINE void unpack_features(Features features, float* values) {
#define UNPACK(vector, first)                                                                                          \
    values[first] = vector.x, values[first + 1] = vector.y, values[first + 2] = vector.z, values[first + 3] = vector.w
    UNPACK(features.geometry, 0), UNPACK(features.surface, 4), UNPACK(features.rest, 8);
#undef UNPACK
}

INLINE Features load_block_features(const Tile* tile, int plane, int2 block) {
#define AT(offset) load_block(tile, plane + offset, block)
    const Features features = {(float4)(AT(0), AT(1), AT(2), AT(3)), (float4)(AT(4), AT(5), AT(6), AT(7)),
                               (float4)(AT(8), AT(9), AT(10), 0.0f)};
#undef AT
    return features;
}

INLINE Features load_feature_variances(const Tile* tile, int2 at) {
    const float4 sums = load(tile, PLANE_VARIANCES, at);
    const Features variances = {(float4)((float3)(sums.x / 3.0f), sums.y), (float4)((float3)(sums.z / 3.0f), sums.w),
                                (float4)(load(tile, PLANE_LIGHT, at).w, 0.0f, 0.0f, 0.0f)};
    return variances;
}

/// `nearness_unit` makes a weight for nearness independent of the scene's size.
INLINE Features spread_weights(FeatureWeights weights, float nearness_unit) {
    const Features spread = {(float4)((float3)(weights.normal), weights.nearness * nearness_unit),
                             (float4)((float3)(weights.albedo), weights.shadow), (float4)(0.0f)};
    return spread;
}

/// The metric for steps that need no more than to keep different surfaces apart.
INLINE Features fixed_metric(const Tile* tile, Features centre) {
    return spread_weights(tile->tuning->metric, approx_recip(sqr(centre.geometry.w) + FAINT));
}
