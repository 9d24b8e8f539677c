// For the beams that follow light through glass, in a scene with a graph on some clear material.
#pragma once

#include "glass/beam.cl"
#include "inputmap/run.cl"

OUTLINE void glass_graph(const Scene* scene, const Hit* hit, float3 direction, float choice, __global float4* outputs) {
    const SurfacePoint point = surface_point(scene, *hit);
    const GraphRay ray = {direction, RAY_SHADOW, choice};
    run_surface_graph(scene, point.material->graph, *hit, &point, ray, outputs, frame_of(scene)->capacity);
}
