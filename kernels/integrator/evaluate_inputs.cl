#pragma once

#include "inputmap/run.cl"
#include "integrator/ray_kind.cl"

/// Runs the graph of each hit whose material has one, or the sky's, and leaves its outputs for `shade`.
KERNEL(evaluate_inputs) {
    const uint queued = get_global_id(0);
    if (queued >= counters->rays) return;
    const Pool pool = THIS_POOL;
    const Scene scene = SCENE_AT(pool.hit_time[queued]);

    const Hit hit = load_hit(&pool, queued);
    const bool misses = hit.leaf == NO_INDEX;
    const uint graph =
        misses ? frame->scene.materials.sky_graph
               : material_of(&scene, surface_of(&scene, hit.instance, pair_of(&scene, hit.leaf)->part))->graph;
    if (graph == NO_INDEX) return;

    const uint index = counters->copy * frame->capacity + queued;
    const float4 direction = pool.direction[index];
    const uint state = as_uint(direction.w);
    const GraphRay ray = {direction.xyz, ray_kind(&pool, &scene, as_uint(pool.origin[index].w), state),
                          sample_surface_choice(load_sampler(&pool, index), scatter_set(state))};
    if (!misses) {
        const SurfacePoint surface = surface_point(&scene, hit);
        run_surface_graph(&scene, graph, hit, &surface, ray, pool.graph_values + queued, frame->capacity);
    } else if (runs_sky_graph(&scene, pool.throughput[index].w)) {
        pool.graph_values[queued] = (float4)(run_sky_graph(&scene, ray), 0.0f);
    }
}
