// A counting sort of the hits by material, so that the work-items of a warp run the same graph. The order within a
// material depends on timing, and no result depends on it.
#pragma once

#include "inputmap/order.cl"

KERNEL(clear_graph_bins) {
    const Pool pool = THIS_POOL;
    const GraphOrder order = graph_order(&pool, frame);
    for (uint i = get_global_id(0); i < order.bins * order.stripes; i += get_global_size(0)) order.counts[i] = 0;
    if (get_global_id(0) == 0) counters->graph_rays = 0;
}

KERNEL(count_graph_bins) {
    const uint queued = get_global_id(0);
    if (queued >= counters->rays) return;
    const Pool pool = THIS_POOL;
    const Scene scene = THIS_SCENE;
    const GraphOrder order = graph_order(&pool, frame);
    __global const MaterialRecord* material = material_hit(&scene, load_hit(&pool, queued));
    const uint bin = (material ? material->index + 1 : 0) % order.bins, stripe = queued / GROUP_SIZE % order.stripes;
    const uint counter = graph_of(&scene, material) == NO_INDEX ? NO_INDEX : stripe * order.bins + bin;
    order.counter[queued] = counter;
    if (counter != NO_INDEX) order.rank[queued] = atomic_inc(order.counts + counter);
}

KERNEL(place_graph_bins) {
    const Pool pool = THIS_POOL;
    const GraphOrder order = graph_order(&pool, frame);
    const uint end = order.bins * order.stripes;
    for (uint bin = get_global_id(0); bin < order.bins; bin += get_global_size(0)) {
        uint count = 0;
        for (uint i = bin; i < end; i += order.bins) count += order.counts[i];
        if (count == 0) continue;
        uint start = atomic_add(&counters->graph_rays, count);
        for (uint i = bin; i < end; i += order.bins) {
            order.starts[i] = start;
            start += order.counts[i];
        }
    }
}

KERNEL(fill_graph_bins) {
    const uint queued = get_global_id(0);
    if (queued >= counters->rays) return;
    const Pool pool = THIS_POOL;
    const GraphOrder order = graph_order(&pool, frame);
    const uint counter = order.counter[queued];
    if (counter != NO_INDEX) order.rays[order.starts[counter] + order.rank[queued]] = queued;
}
