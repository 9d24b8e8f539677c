#pragma once

#include "inputmap/run.cl"
#include "integrator/pool.cl"

/// Runs the graphs of each hit whose material has any, and leaves their values for `shade`.
KERNEL(evaluate_inputs) {
    const uint queued = get_global_id(0);
    if (queued >= counters->rays) return;
    const Pool pool = THIS_POOL;
    const Scene scene = SCENE_AT(pool.hit_time[queued]);

    const Hit hit = load_hit(&pool, queued);
    if (hit.leaf == NO_INDEX) return;
    const uint part = pair_of(&scene, hit.leaf)->part;
    __global const MaterialRecord* material = material_of(&scene, surface_of(&scene, hit.instance, part));
    if (!(material->flags & MATERIAL_HAS_GRAPH)) return;

    const SurfacePoint surface = surface_point(&scene, hit);
    run_graphs(&scene, hit, &surface, pool.graph_values + queued, frame->capacity);
}
