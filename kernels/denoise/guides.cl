// From the guides' halves to features with little noise. non_local_means runs between get_feature and combine_halves.
#pragma once

#include "denoise/tile.cl"

/// Brighter pixels would overflow sums of squares.
#define BRIGHTEST 1e10f

INLINE int guide_channel(int guide, int half_index) { return CHANNEL_GUIDES + half_index * GUIDE_CHANNELS + guide; }

/// Replaces each half's arrived light with its share of the unshadowed light.
DENOISE_KERNEL(divide_shadow) {
    FOR_THIS_POINT(1);
    __global float* arrived = channel_at(&tile, guide_channel(GUIDE_ARRIVED, layer), at);
    const float unshadowed = *channel_at(&tile, guide_channel(GUIDE_UNSHADOWED, layer), at);
    *arrived = unshadowed > 0.0f ? saturate(*arrived / unshadowed) : 0.0f;
}

INLINE float3 load_signal(const Tile* tile, int signal, int half_index, int2 at) {
    const float3 value =
        signal < SIGNAL_NEARNESS
            ? load_channels(tile, guide_channel(signal == SIGNAL_NORMAL ? GUIDE_NORMAL : GUIDE_ALBEDO, half_index), at)
            : (float3)(*channel_at(tile, guide_channel(GUIDE_NEARNESS + signal - SIGNAL_NEARNESS, half_index), at),
                       0.0f, 0.0f);
    return all(fabs(value) < BRIGHTEST) ? value : 0.0f;
}

/// Each signal's halves, with their variance. One difference says little, so the neighbours' count too.
DENOISE_KERNEL(get_feature) {
    FOR_THIS_POINT(1);
    float variance = 0.0f;
    FOR_WINDOW(other, &tile, at, 1) {
        const float weight = (other.x == at.x ? 0.5f : 0.25f) * (other.y == at.y ? 0.5f : 0.25f);
        variance += 0.5f * weight * squared(load_signal(&tile, layer, 0, other) - load_signal(&tile, layer, 1, other));
    }
    for (int h = 0; h < 2; ++h)
        store(&tile, PLANE_SIGNALS + 2 * layer + h, at, (float4)(load_signal(&tile, layer, h, at), variance));
}

INLINE float4 combined_signal(const Tile* tile, int signal, int2 at) {
    const float3 a = load(tile, PLANE_FILTERED_SIGNALS + 2 * signal, at).xyz;
    const float3 b = load(tile, PLANE_FILTERED_SIGNALS + 2 * signal + 1, at).xyz;
    return (float4)(0.5f * (a + b), 0.25f * squared(a - b));
}

/// The features and their remaining variance; and the colour's halves, without alpha and most of the texture.
DENOISE_KERNEL(combine_halves) {
    FOR_THIS_POINT(1);
    const float4 normal = combined_signal(&tile, SIGNAL_NORMAL, at), albedo = combined_signal(&tile, SIGNAL_ALBEDO, at);
    const float4 nearness = combined_signal(&tile, SIGNAL_NEARNESS, at);
    const float4 emission = combined_signal(&tile, SIGNAL_EMISSION, at);
    const float4 shadow = combined_signal(&tile, SIGNAL_SHADOW, at);
    const float3 color = load_channels(&tile, CHANNEL_COLOR, at), noise = load_channels(&tile, CHANNEL_NOISE, at);
    const float alpha = *channel_at(&tile, CHANNEL_ALPHA, at);
    const bool takes_part = alpha > 1e-3f && all(fabs(color) + fabs(noise) < BRIGHTEST);
    const float weight = takes_part ? fmin(alpha, 1.0f) : 0.0f;

    const float3 texture = clamp(albedo.xyz, 0.0f, 1.0f) + tile.tuning->albedo_offset;
    const float3 modulation = texture * weight;
    store(&tile, PLANE_GEOMETRY, at, (float4)(normal.xyz, nearness.x));
    store(&tile, PLANE_SURFACE, at, (float4)(albedo.xyz, shadow.x));
    store(&tile, PLANE_LIGHT, at, (float4)(emission.x / mean3(texture), weight, 0.0f, emission.w));
    store(&tile, PLANE_VARIANCES, at, (float4)(normal.w, nearness.w, albedo.w, shadow.w));
    store(&tile, PLANE_MODULATION, at, (float4)(modulation, 0.0f));
    store(&tile, PLANE_DEMODULATED, at, (float4)(takes_part ? (color + noise) / modulation : 0.0f, 0.0f));
    store(&tile, PLANE_DEMODULATED + 1, at, (float4)(takes_part ? (color - noise) / modulation : 0.0f, 0.0f));
}
