// For traversal, in a scene with a graph on some opacity.
#pragma once

#include "inputmap/run.cl"
#include "material/binding.cl"

OUTLINE float graph_opacity(const Scene* scene, const Hit* hit, float3 direction, uint ray_kind) {
    const SurfacePoint point = surface_point(scene, *hit);
    const GraphRay ray = {direction, ray_kind, 0.5f};
    return run_surface_graph(scene, point.material->opacity_graph, *hit, &point, ray, 0, 0).x;
}
