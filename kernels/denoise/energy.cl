// Gives back the light that went with the outliers, or that the weights shunned, spread widely over noisy pixels.
// Only a loss that is usual in its surroundings is given back: that of one spot would become a halo around it.
#pragma once

#include "denoise/tile.cl"

/// A pixel's claim to lost light. It follows the result, so that edges and textures stay as they are.
INLINE float3 energy_share(const Tile* tile, int2 at) {
    const float3 result = load(tile, PLANE_RESULT, at).xyz;
    return (result + 0.05f * mean3(result)) * load(tile, PLANE_CHOICE, at).z + FAINT * pixel_weight(tile, at);
}

DENOISE_KERNEL(measure_energy) {
    FOR_THIS_POINT(DENOISE_BLOCK);
    float3 lost = 0.0f, share = 0.0f;
    float brightness = 0.0f, count = FAINT;
    FOR_POINTS(pixel, at * DENOISE_BLOCK, (at + 1) * DENOISE_BLOCK - 1, grid_size(&tile, 1)) {
        if (pixel_weight(&tile, pixel) == 0.0f) continue;
        const float3 result = load(&tile, PLANE_RESULT, pixel).xyz;
        lost += load_channels(&tile, CHANNEL_COLOR, pixel) - result;
        share += energy_share(&tile, pixel);
        brightness += mean3(result);
        count += pixel_weight(&tile, pixel);
    }
    const float values[] = {lost.x, lost.y, lost.z, share.x, share.y, share.z, approx_log2(brightness / count + FAINT)};
    for (int i = 0; i < BLOCK_LOSS - BLOCK_LOST; ++i) store_block(&tile, BLOCK_LOST + i, at, values[i]);
    store_block(&tile, BLOCK_LOSS, at, count > FAINT ? mean3(fabs(lost)) / (brightness + FAINT) : -1.0f);
}

#define FOR_NEARBY_BLOCKS(block, tile, centre)                                                                         \
    FOR_POINTS(block, (centre)-USUAL_LOSS_RADIUS, (centre) + USUAL_LOSS_RADIUS, grid_size(tile, DENOISE_BLOCK))

/// The greatest loss that at least half of the nearby blocks reach.
INLINE float median_loss(const Tile* tile, int2 at) {
    float median = 0.0f;
    FOR_NEARBY_BLOCKS(candidate, tile, at) {
        const float loss = load_block(tile, BLOCK_LOSS, candidate);
        int majority = 0;
        FOR_NEARBY_BLOCKS(block, tile, at) {
            const float other = load_block(tile, BLOCK_LOSS, block);
            if (other >= 0.0f) majority += other >= loss ? 1 : -1;
        }
        if (majority >= 0) median = fmax(median, loss);
    }
    return median;
}

DENOISE_KERNEL(limit_energy) {
    FOR_THIS_POINT(DENOISE_BLOCK);
    const float loss = load_block(&tile, BLOCK_LOSS, at), limit = tile.tuning->energy_limit * median_loss(&tile, at);
    store_block(&tile, BLOCK_RETURNED, at, loss > limit ? limit / loss : 1.0f);
}

INLINE float3 load_block_color(const Tile* tile, int plane, int2 block) {
    return (float3)(load_block(tile, plane, block), load_block(tile, plane + 1, block),
                    load_block(tile, plane + 2, block));
}

/// Replaces the colour with the finished result.
DENOISE_KERNEL(return_energy) {
    FOR_THIS_POINT(1);
    if (pixel_weight(&tile, at) == 0.0f) return;
    const float3 result = load(&tile, PLANE_RESULT, at).xyz;
    const float brightness = approx_log2(mean3(result) / pixel_weight(&tile, at) + FAINT);
    const int2 own = at / DENOISE_BLOCK;
    float3 lost = 0.0f, share = FAINT_SQUARED;
    FOR_POINTS(block, own - ENERGY_RADIUS, own + ENERGY_RADIUS, grid_size(&tile, DENOISE_BLOCK)) {
        // It reaches 0 before the blocks run out, so that their borders do not show.
        const float reach = screen_distance(2 * (block * DENOISE_BLOCK - at), (int2)(1 - DENOISE_BLOCK)) /
                            sqr((2 * ENERGY_RADIUS + 1) * DENOISE_BLOCK);
        const float contrast = sqr(load_block(&tile, BLOCK_BRIGHTNESS, block) - brightness);
        const float weight = saturate(1.0f - reach) *
                             falloff(tile.tuning->energy_screen * reach + tile.tuning->energy_brightness * contrast);
        lost += weight * load_block(&tile, BLOCK_RETURNED, block) * load_block_color(&tile, BLOCK_LOST, block);
        share += weight * load_block_color(&tile, BLOCK_SHARE, block);
    }
    const float3 finished = fmax(result + lost * (energy_share(&tile, at) / share), 0.5f * result);
    *channel_at(&tile, CHANNEL_COLOR, at) = finished.x;
    *channel_at(&tile, CHANNEL_COLOR + 1, at) = finished.y;
    *channel_at(&tile, CHANNEL_COLOR + 2, at) = finished.z;
}
