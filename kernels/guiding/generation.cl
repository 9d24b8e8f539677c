// Which of the things learned about the frame a path uses.
#pragma once

#include "guiding/region.cl"
#include "shared/frame.h"

/// Null for the samples before the first.
INLINE __constant Generation* generation_of(__constant GuidingLayout* layout, uint sample) {
    uint count = layout->generation_count;
    while (count > 0 && sample < layout->generations[count - 1].first_sample) --count;
    return count > 0 ? layout->generations + (count - 1) : 0;
}

/// About the inverse of the brightness of a pixel of the whole frame. 0 where the sample uses nothing learned.
INLINE float pixel_importance(__global const uint4* guiding, __constant Frame* frame, uint sample, uint x, uint y) {
    __constant GuidingLayout* layout = &frame->guiding;
    __constant Generation* generation = generation_of(layout, sample);
    if (!generation) return 0.0f;
    const uint column = x * layout->importance_width / frame->width,
               row = y * layout->importance_height / frame->height;
    return ARENA(float, guiding, generation->importance)[row * layout->importance_width + column];
}

/// For a sample whose importance is positive. Null before there are regions.
INLINE __global const Region* region_at(__global const uint4* guiding, __constant Frame* frame, uint sample,
                                        float3 position, float3 normal) {
    __constant Generation* generation = generation_of(&frame->guiding, sample);
    if (generation->nodes == NO_INDEX) return 0;
    return ARENA(Region, guiding, generation->regions) +
           find_region(ARENA(RegionNode, guiding, generation->nodes), position, normal);
}
