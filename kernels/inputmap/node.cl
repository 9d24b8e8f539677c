// What every node's function has in common. engine/controller/inputmap/evaluate.cpp holds their twins on the host.
#pragma once

#include "inputmap/point.cl"

/// For a function too large to repeat at each use, which would make the program slow to compile.
#define OUTLINE static __attribute__((noinline))

/// The first argument of a node that has a parameter or no operands.
typedef struct {
    const Scene* scene;
    const GraphPoint* point;
    __global const uint4* parameter;
} NodeContext;

INLINE NodeContext node_context(const Scene* scene, const GraphPoint* point, __global const uint4* parameter) {
    const NodeContext context = {scene, point, parameter};
    return context;
}

/// Applied to every node's result. Within this range, no sum of three products overflows.
INLINE float3 limit_value(float3 v) { return select(clamp(v, -1e18f, 1e18f), (float3)(0.0f), isnan(v)); }
