// Chooses how far to filter each pixel, by estimating the error of each bandwidth from the halves.
#pragma once

#include "denoise/matrix.cl"
#include "denoise/window.cl"

/// The colour itself, and then the bandwidths.
#define CHOICES (BANDWIDTH_COUNT + 1)

/// Filters both halves at one bandwidth. By Stein's identity, the squared error of their mean is the square of what it
/// adds to the colour, plus twice its covariance with the colour's noise, less the noise's variance.
DENOISE_KERNEL(estimate_bias_and_variance) {
    FOR_THIS_POINT(1);
    float3 added = 0.0f, noise = 0.0f, filtered_noise = 0.0f;
#pragma unroll 1
    for (int h = 0; h < 2; ++h) {
        const float3 color = load(&tile, PLANE_HALVES + h, at).xyz;
        const float3 filtered = fmax(gather_predictions(&tile, pass->index, h, at, color), fmin(color, 0.0f));
        added += 0.5f * (filtered - color);
        noise += (0.5f - h) * color;
        filtered_noise += (0.5f - h) * filtered;
    }
    store(&tile, PLANE_CANDIDATES + pass->index, at, (float4)(added, dot(noise, filtered_noise)));
}

/// The error of a blend of the choices is a quadratic form in their shares. Averages that over similar pixels, and
/// takes the blend of least error.
DENOISE_KERNEL(calculate_bandwidth) {
    FOR_THIS_POINT(1);
    __constant DenoiseTuning* tuning = tile.tuning;
    const Features centre = load_features(&tile, at), metric = fixed_metric(&tile, centre);
    const float4 pilot = load_mean(&tile, PLANE_PILOTS, at), color = load_mean(&tile, PLANE_HALVES, at);
    float products[TRIANGLE_SIZE(CHOICES)] = {0.0f}, covariances[CHOICES] = {0.0f}, total = FAINT;
    FOR_WINDOW(other, &tile, at, ERROR_RADIUS) {
        const float4 other_pilot = load_mean(&tile, PLANE_PILOTS, other);
        const float4 a = load(&tile, PLANE_HALVES, other), b = load(&tile, PLANE_HALVES + 1, other);
        const float brightness = squared(other_pilot.xyz) + tuning->error_discount * a.w + FAINT_SQUARED;
        const float distance =
            tuning->error_screen * screen_distance(other, at) +
            tuning->error_features * feature_distance(metric, difference(load_features(&tile, other), centre)) +
            tuning->error_color * approx_divide(squared(other_pilot.xyz - pilot.xyz), brightness + squared(pilot.xyz));
        const float likeness = pixel_weight(&tile, other) * falloff(distance);
        const float weight = approx_divide(likeness, brightness);
        total += likeness;
        covariances[0] += weight * 0.25f * squared(a.xyz - b.xyz);
        float3 added[CHOICES];
#pragma unroll
        for (int i = 1; i < CHOICES; ++i) {
            const float4 candidate = load(&tile, PLANE_CANDIDATES + i - 1, other);
            added[i] = candidate.xyz;
            covariances[i] += weight * candidate.w;
#pragma unroll
            for (int j = 1; j < CHOICES; ++j) {
                const float3 both = weight * added[i] * added[min(i, j)];
                if (j <= i) products[LOWER(i, j)] += both.x + both.y + both.z;
            }
        }
    }

    const float noise = covariances[0];
    float slope[CHOICES], shares[CHOICES] = {1.0f};
#pragma unroll
    for (int i = 0; i < CHOICES; ++i) {
        slope[i] =
            tuning->variance_scale * covariances[i] + (i > 0 ? tuning->bandwidths[i - 1].handicap * noise : 0.0f);
        products[LOWER(i, i)] += tuning->blend_ridge * noise;
    }
    minimise_on_simplex(products, slope, shares, CHOICES);

    // `kept` is the share of the noise that stays.
    float3 estimate = color.xyz;
    float radius = 0.0f, kept = shares[0];
#pragma unroll
    for (int i = 1; i < CHOICES; ++i) {
        const int reach = tuning->bandwidths[i - 1].radius;
        estimate += shares[i] * load(&tile, PLANE_CANDIDATES + i - 1, at).xyz;
        radius += shares[i] * reach;
        kept += shares[i] * clamp(covariances[i] / (noise + FAINT), 0.25f / sqr(reach), 1.0f);
    }
    store(&tile, PLANE_ESTIMATE, at, (float4)(estimate, kept * color.w));
    store(&tile, PLANE_CHOICE, at, (float4)(radius, shares[0], noise / (noise + tuning->energy_noise * total), 0.0f));
}

/// Gathers the fits at the chosen bandwidths. They may move the estimate no further than its own noise could.
DENOISE_KERNEL(final_pass) {
    FOR_THIS_POINT(1);
    const float4 estimate = load(&tile, PLANE_ESTIMATE, at);
    const float3 change = gather_predictions(&tile, BANDWIDTH_COUNT, 0, at, estimate.xyz) - estimate.xyz;
    const float limit = tile.tuning->final_limit * approx_sqrt(estimate.w);
    const float3 result = estimate.xyz + tile.tuning->final_share * clamp(change, -limit, limit);
    store(&tile, PLANE_RESULT, at, (float4)(fmax(result, 0.0f) * load(&tile, PLANE_MODULATION, at).xyz, 0.0f));
}
