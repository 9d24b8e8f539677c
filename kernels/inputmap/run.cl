// Runs a graph at a point of a surface, or in a direction of the sky.
#pragma once

#include "geometry/surface_point.cl"
#include "inputmap/context.cl"

/// The ray that finds the point.
typedef struct {
    float3 direction;
    uint kind;
    /// As in GraphPoint.
    float random;
} GraphRay;

/// How a quantity that changes by `along_b` and `along_c` over the triangle's edges changes for a metre in a direction
/// whose barycentric rates are `rates`.
#define RATE(along_b, along_c, rates) ((along_b) * (rates).x + (along_c) * (rates).y)

/// `graph` is an offset in the material arena. The rest is as for `run_graph`.
INLINE float3 run_surface_graph(const Scene* scene, uint graph, Hit hit, const SurfacePoint* surface, GraphRay ray,
                                __global float4* outputs, uint stride) {
    GraphPoint point;
    point.position = surface->position + scene->layout->geometry.origin.xyz;
    point.basis = tangent_space(scene, hit, surface);
    point.geometric_normal = surface->geometric_normal;
    point.incoming = -ray.direction;
    point.side = dot(surface->geometric_normal, ray.direction) < 0.0f ? 1.0f : -1.0f;
    point.ray_length = hit.distance;
    point.random = ray.random;
    point.ray_kind = ray.kind;
    point.ray_depth = scene->ray_depth;

    Affine to_object = load_affine(ARENA(float4, scene->objects, surface->surface->to_object));
    if (is_blurred(scene, hit.instance)) to_object = world_to_instance(scene, hit.instance);
    point.object_position = transform_point(to_object, surface->position);
    point.to_object.x = to_object.x.xyz, point.to_object.y = to_object.y.xyz, point.to_object.z = to_object.z.xyz;

    const float3 n = surface->geometric_normal;
    const float3 across_c = cross(surface->edge_c, n), across_b = cross(n, surface->edge_b);
    const float area = dot(surface->edge_b, across_c);
    const float2 x = (float2)(dot(point.basis.x, across_c), dot(point.basis.x, across_b)) / area;
    const float2 y = (float2)(dot(point.basis.y, across_c), dot(point.basis.y, across_b)) / area;
    const float4 first = uv_edges(scene, surface, false), second = uv_edges(scene, surface, true);
    const float4 along_b = (float4)(first.xy, second.xy), along_c = (float4)(first.zw, second.zw);
    point.uv = (float4)(surface->coordinates.uv0, surface->coordinates.uv1);
    // A triangle too small for these must not spoil the point itself, where they are multiplied by 0.
    const bool has_rates = fabs(x.x) + fabs(x.y) + fabs(y.x) + fabs(y.y) < 1e30f;
    const float2 dx = has_rates ? x : 0.0f, dy = has_rates ? y : 0.0f;
    point.uv_dx = RATE(along_b, along_c, dx);
    point.uv_dy = RATE(along_b, along_c, dy);

    const float2 weights = attribute_weights(scene, surface->surface, hit.leaf, hit.weights);
    const float2 rates = attribute_rates(surface);
    GraphContext context = {COPY_OF_SCENE, surface->surface, surface->triangle, weights, dx * rates, dy * rates};
#ifdef TEXTURE_TABLES
    context.coordinates = surface->coordinates;
#endif
    point.context = &context;
    return run_graph(ARENA(float4, scene->materials, graph), &point, outputs, stride);
}

/// The sky is the inside of a unit sphere, which turns with it. Its object space has Z up, as Blender's has.
INLINE float3 run_sky_graph(const Scene* scene, GraphRay ray) {
    const float2 turn = circle_point(scene->layout->sky.color.w);
    const float3 d = ray.direction;
    const float3 direction = (float3)(d.x * turn.x - d.z * turn.y, d.y, d.x * turn.y + d.z * turn.x);
    const float3 across = unit_or((float3)(-direction.z, 0.0f, direction.x), (float3)(0.0f, 0.0f, 1.0f));

    const GraphContext context = {COPY_OF_SCENE};
    const GraphPoint point = {
        .position = direction,
        .object_position = (float3)(direction.x, -direction.z, direction.y),
        .to_object = {(float3)(1.0f, 0.0f, 0.0f), (float3)(0.0f, 0.0f, -1.0f), (float3)(0.0f, 1.0f, 0.0f)},
        .basis = {across, cross(across, direction), -direction},
        .geometric_normal = -direction,
        .incoming = -direction,
        .side = 1.0f,
        .random = 0.5f,
        .ray_kind = ray.kind,
        .ray_depth = scene->ray_depth,
        .context = &context};
    return run_graph(ARENA(float4, scene->materials, scene->layout->materials.sky_graph), &point, 0, 0);
}
