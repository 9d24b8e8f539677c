// Overlapping windows, each with a linear model of the colour in it. Bitterli et al. 2016, "Nonlinearly Weighted
// First-order Regression for Denoising Monte Carlo Renderings".
#pragma once

#include "denoise/features.cl"

/// A pixel, as the weights and the models see it.
typedef struct {
    Features features;
    /// w: the squared difference that still counts as alike.
    float4 pilot;
} WindowPixel;

/// How one pass measures the distance between pixels near one place.
typedef struct {
    Features metric;
    float color;
    /// Where the pilot and the models lie.
    int pilot_plane, model_plane;
} Window;

INLINE bool is_final(int bandwidth) { return bandwidth == BANDWIDTH_COUNT; }

/// Each half is steered by the other's pilot, and the final pass by the estimate and the bandwidth that were chosen.
INLINE Window window_at(const Tile* tile, int index, int half_index, int2 at) {
    __constant Bandwidth* bandwidth = tile->tuning->bandwidths + index;
    Window window = {load_block_features(tile, BLOCK_METRIC, at / DENOISE_BLOCK), bandwidth->color,
                     is_final(index) ? PLANE_ESTIMATE : PLANE_PILOTS + 1 - half_index,
                     PLANE_MODELS + half_index * MODEL_PLANES};
    window.metric.geometry *= bandwidth->features;
    window.metric.surface *= bandwidth->features;
    window.metric.rest *= bandwidth->features;
    const float radius = is_final(index) ? 1.0f + load(tile, PLANE_CHOICE, at).x : bandwidth->radius;
    window.metric.rest.yz += bandwidth->screen / sqr(radius);
    return window;
}

INLINE WindowPixel window_pixel(const Tile* tile, const Window* window, int2 at) {
    WindowPixel pixel = {load_features(tile, at), load(tile, window->pilot_plane, at)};
    pixel.features.rest.w = mean3(pixel.pilot.xyz);
    pixel.pilot.w += tile->tuning->color_tolerance * sqr(pixel.features.rest.w) + FAINT_SQUARED;
    return pixel;
}

/// `step` is the difference of their features.
INLINE float window_weight(const Window* window, const WindowPixel* a, const WindowPixel* b, Features step) {
    const float color = approx_divide(squared(a->pilot.xyz - b->pilot.xyz), a->pilot.w + b->pilot.w);
    return falloff(feature_distance(window->metric, step) + window->color * color);
}

/// The mean of what the windows that hold a pixel predict for it. Where none is like it, that is `fallback`.
INLINE float3 gather_predictions(const Tile* tile, int index, int half_index, int2 at, float3 fallback) {
    const int radius = tile->tuning->bandwidths[index].radius, spacing = tile->tuning->bandwidths[index].spacing;
    const Window window = window_at(tile, index, half_index, at);
    const WindowPixel own = window_pixel(tile, &window, at);
    float4 sum = FAINT * (float4)(fallback, 1.0f);
    FOR_POINTS(point, (at - radius + spacing - 1) / spacing, (at + radius) / spacing, grid_size(tile, spacing)) {
        const WindowPixel centre = window_pixel(tile, &window, point * spacing);
        const Features step = difference(own.features, centre.features);
#define MODEL(offset) load(tile, window.model_plane + offset, point)
        const float4 intercept = MODEL(0);
        const Features red = {MODEL(1), MODEL(2), MODEL(3)}, green = {MODEL(4), MODEL(5), MODEL(6)};
        const Features blue = {MODEL(7), MODEL(8), MODEL(9)};
#undef MODEL
        const float3 change = (float3)(feature_dot(red, step), feature_dot(green, step), feature_dot(blue, step));
        sum += intercept.w * window_weight(&window, &own, &centre, step) * (float4)(intercept.xyz + change, 1.0f);
    }
    return sum.xyz / sum.w;
}
