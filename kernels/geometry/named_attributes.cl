// What graphs read of an object beyond its surface point. Only scenes with graphs hold these records.
#pragma once

#include "geometry/coordinates.cl"
#include "shared/object_info.h"

INLINE __global const ObjectInfo* object_info(const Scene* scene, __global const Surface* surface) {
    return ARENA(ObjectInfo, scene->objects, surface->to_object + OBJECT_INFO_OFFSET);
}

INLINE float4 vertex_value(__global const float* values, uint width, uint vertex) {
    __global const float* own = values + (size_t)vertex * width;
    if (width == 1) return (float4)((float3)(own[0]), 1.0f);
    return (float4)(own[0], own[1], width > 2 ? own[2] : 0.0f, width > 3 ? own[3] : 1.0f);
}

/// The attribute at `index` in `CompiledMaterials::attribute_names`: the vertices' if they have it, else the object's,
/// else 0 in all four components. One number fills x, y and z, and w is 1 unless there are four.
INLINE float4 named_attribute(const Scene* scene, __global const Surface* surface, uint triangle, float2 weights,
                              uint index) {
    __global const ObjectInfo* object = object_info(scene, surface);
    if (object->vertex_attributes != NO_INDEX) {
        const uint part = (uint)(surface - surface_at(scene, object->first_surface));
        const uint list = ARENA(uint, scene->objects, object->vertex_attributes)[part];
        const VertexAttribute attribute = ARENA(VertexAttribute, scene->objects, list)[index];
        if (attribute.width > 0) {
            const uint own = triangle - surface->first_triangle;
            const uint3 corners = is_round(surface) ? (uint3)(own, own + (surface->flags & SURFACE_CURVES ? 1 : 0), own)
                                                    : vload3(own, ARENA(uint, scene->objects, attribute.triangles));
            __global const float* values = ARENA(float, scene->objects, attribute.values);
            const float4 first = vertex_value(values, attribute.width, corners.x);
            return INTERPOLATE(first, vertex_value(values, attribute.width, corners.y),
                               vertex_value(values, attribute.width, corners.z), weights);
        }
    }
    return object->constants != NO_INDEX ? ARENA(float4, scene->objects, object->constants)[index] : (float4)(0.0f);
}
