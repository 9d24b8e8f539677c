#pragma once

#include "geometry/surface_point.cl"
#include "material/texture.cl"

/// What a graph may know of the point that it colours.
typedef struct {
    float3 position, object_position;
    /// The front's unit shading frame in world space: tangent, bitangent, normal.
    Basis basis;
    /// How the object-space position changes for a metre along the tangent and along the bitangent.
    float3 object_dx, object_dy;
    float2 uv0, uv1;
    /// How each UV set changes for a metre along the tangent (xy) and along the bitangent (zw).
    float4 uv0_gradient, uv1_gradient;
} GraphPoint;

/// Generated for the scene's topologies. `parameters` is where the graph's packed values begin. The result is finite.
INLINE float3 evaluate_graph(const Scene* scene, uint topology, __global const uint4* parameters,
                             const GraphPoint* point);
