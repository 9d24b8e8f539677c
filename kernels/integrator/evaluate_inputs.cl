#pragma once

#include "inputmap/order.cl"
#include "inputmap/run.cl"
#include "integrator/ray_kind.cl"

/// Runs the graph of each hit whose material has one, or the sky's, and leaves its outputs for `shade`.
KERNEL(evaluate_inputs) {
    const bool is_sorted = frame->scene.materials.sorts_graphs;
    if (get_global_id(0) >= (is_sorted ? counters->graph_rays : counters->rays)) return;
    const Pool pool = THIS_POOL;
    const uint queued = is_sorted ? graph_order(&pool, frame).rays[get_global_id(0)] : get_global_id(0);
    Scene scene = SCENE_AT(pool.hit_time[queued]);

    const Hit hit = load_hit(&pool, queued);
    const uint graph = graph_of(&scene, material_hit(&scene, hit));
    if (graph == NO_INDEX) return;

    const uint index = counters->copy * frame->capacity + queued;
    const float4 direction = pool.direction[index];
    const uint state = as_uint(direction.w), slot = as_uint(pool.origin[index].w);
    // A guide ray of the denoiser keeps its place in the queue after it has ended.
    if (slot == NO_INDEX) return;
    scene.ray_depth = path_bounces(state);
    const GraphRay ray = {direction.xyz, ray_kind(&pool, &scene, slot, state),
                          sample_surface_choice(load_sampler(&pool, index), scatter_set(state))};
    if (hit.leaf != NO_INDEX) {
        SurfacePoint surface = surface_point(&scene, hit);
        widen_footprint(&surface.coordinates, surface.material, hit.distance, pool.throughput[index].w);
        run_surface_graph(&scene, graph, hit, &surface, ray, pool.graph_values + queued, frame->capacity);
    } else if (runs_sky_graph(&scene, pool.throughput[index].w)) {
        pool.graph_values[queued] = (float4)(run_sky_graph(&scene, ray), 0.0f);
    }
}
