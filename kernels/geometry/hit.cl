#pragma once

#include "math.cl"

typedef struct {
    /// The ray's far end where it hit nothing.
    float distance;
    /// Of the triangle's second and third vertex.
    float2 weights;
    /// The offset of the LeafTriangle, or NO_INDEX.
    uint leaf;
    uint instance;
} Hit;
