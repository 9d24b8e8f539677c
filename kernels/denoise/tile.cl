// What the denoiser's kernels have in common: their arguments, and the way to a pixel's values.
#pragma once

#include "math.cl"
#include "shared/denoise.h"

/// Each buffer is passed twice. No launch reads a plane that it writes, so its reads may be cached.
#define DENOISE_KERNEL(name)                                                                                           \
    __kernel IN_GROUPS_OF(DENOISE_GROUP_SIZE) void name(                                                               \
        __constant DenoisePass* pass, __global float* restrict channels, __global const float4* restrict planes,       \
        __global float4* restrict new_planes, __global const float* restrict blocks,                                   \
        __global float* restrict new_blocks)

typedef struct {
    int width, height;
    __constant DenoiseTuning* tuning;
    __global float* channels;
    __global const float4* planes;
    __global float4* new_planes;
    __global const float* blocks;
    __global float* new_blocks;
} Tile;

/// Initialises a Tile within a DENOISE_KERNEL.
#define THIS_TILE                                                                                                      \
    { pass->width, pass->height, &pass->tuning, channels, planes, new_planes, blocks, new_blocks }

/// Far below any light that matters, and its square is still a normal float.
#define FAINT 1e-12f
#define FAINT_SQUARED 1e-24f

/// Of a grid with a point for every `spacing` pixels.
INLINE int2 grid_size(const Tile* tile, int spacing) {
    return ((int2)(tile->width, tile->height) + spacing - 1) / spacing;
}

/// The work-item's point of a grid, which may lie beyond it. Groups that follow a whole grid begin the next `layer`.
INLINE int2 grid_point(int2 size, int* layer) {
    const int across = (size.x + DENOISE_GROUP_WIDTH - 1) / DENOISE_GROUP_WIDTH;
    const int down = (size.y + DENOISE_GROUP_HEIGHT - 1) / DENOISE_GROUP_HEIGHT;
    const int group = (uint)get_global_id(0) / DENOISE_GROUP_SIZE, item = (uint)get_global_id(0) % DENOISE_GROUP_SIZE;
    *layer = group / (across * down);
    return (int2)(group % across * DENOISE_GROUP_WIDTH + item % DENOISE_GROUP_WIDTH,
                  group / across % down * DENOISE_GROUP_HEIGHT + item / DENOISE_GROUP_WIDTH);
}

/// Begins a kernel: declares `tile`, `layer`, and `at` in the grid of that spacing.
#define FOR_THIS_POINT(spacing)                                                                                        \
    const Tile tile = THIS_TILE;                                                                                       \
    int layer;                                                                                                         \
    const int2 at = grid_point(grid_size(&tile, spacing), &layer);                                                     \
    if (any(at >= grid_size(&tile, spacing))) return

/// Runs `point` over a rectangle, from `low` to `high`, as far as it lies in a grid of `size`.
#define FOR_POINTS(point, low, high, size)                                                                             \
    for (int2 point = max(low, 0), point##_first = point, point##_last = min(high, (size)-1);                          \
         point.y <= point##_last.y; ++point.y)                                                                         \
    _Pragma("unroll 1") for (point.x = point##_first.x; point.x <= point##_last.x; ++point.x)

#define FOR_WINDOW(pixel, tile, centre, radius)                                                                        \
    FOR_POINTS(pixel, (centre) - (radius), (centre) + (radius), grid_size(tile, 1))

INLINE int pixel_index(const Tile* tile, int plane, int2 at) {
    return (plane * tile->height + at.y) * tile->width + at.x;
}

INLINE float4 load(const Tile* tile, int plane, int2 at) { return tile->planes[pixel_index(tile, plane, at)]; }

INLINE void store(const Tile* tile, int plane, int2 at, float4 value) {
    tile->new_planes[pixel_index(tile, plane, at)] = value;
}

/// Of a pair of halves.
INLINE float4 load_mean(const Tile* tile, int plane, int2 at) {
    return (load(tile, plane, at) + load(tile, plane + 1, at)) * (float4)(0.5f, 0.5f, 0.5f, 0.25f);
}

INLINE __global float* channel_at(const Tile* tile, int channel, int2 at) {
    return tile->channels + pixel_index(tile, channel, at);
}

INLINE float3 load_channels(const Tile* tile, int first, int2 at) {
    return (float3)(*channel_at(tile, first, at), *channel_at(tile, first + 1, at), *channel_at(tile, first + 2, at));
}

INLINE int block_index(const Tile* tile, int plane, int2 block) {
    const int2 size = grid_size(tile, DENOISE_BLOCK);
    return (plane * size.y + block.y) * size.x + block.x;
}

INLINE float load_block(const Tile* tile, int plane, int2 block) {
    return tile->blocks[block_index(tile, plane, block)];
}

INLINE void store_block(const Tile* tile, int plane, int2 block, float value) {
    tile->new_blocks[block_index(tile, plane, block)] = value;
}

/// Alpha, or 0 for a pixel that takes no part and is left as it is.
INLINE float pixel_weight(const Tile* tile, int2 at) { return load(tile, PLANE_LIGHT, at).y; }

INLINE float squared(float3 v) { return v.x * v.x + v.y * v.y + v.z * v.z; }
INLINE float screen_distance(int2 a, int2 b) { return sqr(a.x - b.x) + sqr(a.y - b.y); }

/// About exp(-distance), for a squared distance, but cheaper and with a longer tail.
INLINE float falloff(float distance) { return sqr(sqr(approx_recip(1.0f + 0.25f * distance))); }

/// For x > 0.
INLINE float power_of(float x, float exponent) { return approx_exp2(exponent * approx_log2(x)); }
