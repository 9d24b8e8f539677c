// Friedman and Jones 2015, "Fully Automatic ID Mattes with Support for Motion Blur and Transparency".
#pragma once

#include "aov/planes.cl"

/// The distinct IDs that a pixel's rays met, in the order of meeting, and how many rays met each.
typedef struct {
    uint ids[MANY_RAYS];
    uchar rays[MANY_RAYS];
    uint size;
} Mattes;

INLINE void count_ray(Mattes* mattes, uint id) {
    uint i = 0;
    while (i < mattes->size && mattes->ids[i] != id) ++i;
    if (i == mattes->size) {
        mattes->ids[mattes->size] = id;
        mattes->rays[mattes->size++] = 0;
    }
    ++mattes->rays[i];
}

/// Writes pairs of ID and coverage, the largest coverage first.
INLINE void store_ranks(const Pixel* pixel, Mattes* mattes, uint plane) {
#pragma unroll 1
    for (uint rank = 0; rank < MATTE_RANKS; ++rank) {
        uint best = 0, rays = 0;
        for (uint i = 0; i < mattes->size; ++i) {
            if (mattes->rays[i] > rays) rays = mattes->rays[best = i];
        }
        *plane_value(pixel, plane++) = rays > 0 ? as_float(mattes->ids[best]) : 0.0f;
        *plane_value(pixel, plane++) = mean_of(rays, pixel->pass->many_rays);
        mattes->rays[best] = 0;
    }
}

/// Ranks the surfaces that `camera_sample` recorded: by object, and then by material.
PLANE_KERNEL(matte_planes) {
    if (get_global_id(0) >= pass->pixel_count) return;
    const Scene scene = THIS_SCENE;
    const Pixel pixel = THIS_PIXEL;
#pragma unroll 1
    for (uint kind = 0; kind < 2; ++kind) {
        Mattes mattes;
        mattes.size = 0;
        for (uint ray = 0; ray < pass->many_rays; ++ray) {
            const uint index = *(__global uint*)plane_value(&pixel, pass->first_scratch + ray);
            if (index == NO_INDEX) continue;
            __global const Surface* surface = surface_at(&scene, index);
            count_ray(&mattes, kind == 0 ? object_identity(&pixel, surface).matte
                                         : material_identity(&pixel, &scene, surface).matte);
        }
        store_ranks(&pixel, &mattes, frame->aovs.first[AOV_cryptomatte] + kind * 2 * MATTE_RANKS);
    }
}
