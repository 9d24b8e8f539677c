// Where the hits that have a graph are listed, material by material. integrator/sort_graphs.cl makes the list.
#pragma once

#include "geometry/coordinates.cl"
#include "integrator/pool.cl"

#define MOST_GRAPH_BINS 1024u

/// The four quarters of the pool's last graph array.
typedef struct {
    /// By ray: its counter or NO_INDEX, and its place among the rays of that counter.
    __global uint *counter, *rank;
    /// The rays, sorted.
    __global uint* rays;
    /// For each counter. A bin has one in each stripe, since atomics on one address take turns.
    __global uint *counts, *starts;
    uint bins, stripes;
} GraphOrder;

INLINE GraphOrder graph_order(const Pool* pool, __constant Frame* frame) {
    const uint capacity = frame->capacity, stripes = capacity >= 32 * MOST_GRAPH_BINS ? 16 : 1;
    __global uint* words = (__global uint*)(pool->graph_values + (size_t)(frame->graph_arrays - 1) * capacity);
    __global uint* table = words + (size_t)3 * capacity;
    const GraphOrder order = {words,  words + capacity,     words + 2 * capacity,
                              table,  table + capacity / 2, min(MOST_GRAPH_BINS, capacity / 2),
                              stripes};
    return order;
}

/// Null where the ray hit nothing.
INLINE __global const MaterialRecord* material_hit(const Scene* scene, Hit hit) {
    if (hit.leaf == NO_INDEX) return 0;
    return material_of(scene, surface_of(scene, hit.instance, pair_of(scene, hit.leaf)->part));
}

/// The material's graph, or the sky's without a material; NO_INDEX where there is none.
INLINE uint graph_of(const Scene* scene, __global const MaterialRecord* material) {
    return material ? material->graph : scene->layout->materials.sky_graph;
}
