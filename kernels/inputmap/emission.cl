// For light samples, in a scene with a graph on the emission or the opacity of some emitter.
#pragma once

#include "inputmap/run.cl"
#include "integrator/emission.cl"
#include "material/evaluate.cl"

/// What `surface_point` gives a ray that hits the emitter there, but for what only a next ray needs.
INLINE SurfacePoint emitter_point(const Scene* scene, uint surface_index, uint triangle, Hit hit) {
    SurfacePoint point;
    point.surface = surface_at(scene, surface_index & ~EMITTER_SWAPPED);
    point.material = material_of(scene, point.surface);
    point.triangle = triangle;

    const Lights lights = scene_lights(scene);
    const uint emitter = point.surface->first_emitter + (triangle - point.surface->first_triangle);
    const TriangleView view = view_triangle(&lights, emitter, 0.0f);
    const bool is_swapped = surface_index & EMITTER_SWAPPED;
    point.edge_b = is_swapped ? view.edge2 : view.edge1;
    point.edge_c = is_swapped ? view.edge1 : view.edge2;
    point.position = view.corner + (point.edge_b * hit.weights.x + point.edge_c * hit.weights.y);
    point.geometric_normal = unit(rescaled(view.normal));
    interpolate_attributes(scene, hit, &point);
    return point;
}

OUTLINE float3 graph_emission(const Scene* scene, uint surface_index, uint triangle, float2 weights, float4 way) {
    const uint instance = object_info(scene, surface_at(scene, surface_index & ~EMITTER_SWAPPED))->instance;
    const Hit hit = {way.w, weights, NO_INDEX, instance, 0};
    const SurfacePoint point = emitter_point(scene, surface_index, triangle, hit);
    __global const MaterialRecord* material = point.material;
    // As in Cycles, a light sample is of no kind.
    const GraphRay ray = {way.xyz, 0, 0.5f};
    float3 radiance = emission_at(scene, material, &point.coordinates);
    float opacity = opacity_at(scene, material, &point.coordinates);
#pragma unroll 1
    for (uint is_opacity = 0; is_opacity < 2; ++is_opacity) {
        const uint graph = is_opacity ? material->opacity_graph : material->emission_graph;
        if (graph == NO_INDEX) continue;
        const float3 value = run_surface_graph(scene, graph, hit, &point, ray, 0, 0);
        if (is_opacity) opacity = value.x;
        if (!is_opacity) radiance = value;
    }
    if (material->flags & (MATERIAL_MASK | MATERIAL_BLEND)) radiance *= coverage(material, opacity, &point.coordinates);
    return fmax(radiance, 0.0f);
}
