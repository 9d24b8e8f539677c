// Runs a material's graphs at a point.
#pragma once

#include "inputmap/point.cl"

/// How a quantity that changes by `along_b` and `along_c` over the triangle's edges changes for a metre in a direction
/// whose barycentric rates are `rates`.
#define RATE(along_b, along_c, rates) ((along_b) * (rates).x + (along_c) * (rates).y)

INLINE GraphPoint graph_point(const Scene* scene, Hit hit, const SurfacePoint* surface) {
    GraphPoint point;
    point.position = surface->position + scene->layout->geometry.origin.xyz;
    point.basis = tangent_space(scene, hit, surface);
    point.uv0 = surface->coordinates.uv0;
    point.uv1 = surface->coordinates.uv1;

    Affine to_object = load_affine(ARENA(float4, scene->objects, surface->surface->to_object));
    if (is_blurred(scene, hit.instance)) to_object = world_to_instance(scene, hit.instance);
    point.object_position = transform_point(to_object, surface->position);
    point.object_dx = transform_vector(to_object, point.basis.x);
    point.object_dy = transform_vector(to_object, point.basis.y);

    const float3 n = surface->geometric_normal;
    const float3 across_c = cross(surface->edge_c, n), across_b = cross(n, surface->edge_b);
    const float area = dot(surface->edge_b, across_c);
    const float2 x = (float2)(dot(point.basis.x, across_c), dot(point.basis.x, across_b)) / area;
    const float2 y = (float2)(dot(point.basis.y, across_c), dot(point.basis.y, across_b)) / area;
    const float4 first = uv_edges(scene, surface, false), second = uv_edges(scene, surface, true);
    point.uv0_gradient = (float4)(RATE(first.xy, first.zw, x), RATE(first.xy, first.zw, y));
    point.uv1_gradient = (float4)(RATE(second.xy, second.zw, x), RATE(second.xy, second.zw, y));
    return point;
}

/// Leaves the results `stride` apart, as material_values reads them.
INLINE void run_graphs(const Scene* scene, Hit hit, const SurfacePoint* surface, __global float4* value, uint stride) {
    const GraphPoint point = graph_point(scene, hit, surface);
    __global const InputBinding* binding = ARENA(InputBinding, scene->materials, surface->material->bindings);
#pragma unroll 1
    for (uint left = surface->material->binding_count; left > 0; --left, ++binding) {
        if (binding->source != SOURCE_GRAPH) continue;
        *value =
            (float4)(evaluate_graph(scene, binding->topology, scene->materials + binding->parameters, &point), 0.0f);
        value += stride;
    }
}
