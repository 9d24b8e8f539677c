// A material's inputs at a point.
#pragma once

#include "material/binding.cl"
#include "material/values.cl"

enum {
#define INPUT_INDEX(name, kind, x, y, z) INPUT_##name,
    MATERIAL_INPUTS(INPUT_INDEX)
};

#define FROM_RECORD_scalar(field) (field)
#define FROM_RECORD_color(field) (field).xyz
#define FROM_RECORD_vector(field) (field).xyz
#define FROM_VALUE_scalar(value) (value).x
#define FROM_VALUE_color(value) (value)
#define FROM_VALUE_vector(value) (value)

/// The results of the material's graphs lie at `graph_values`, `stride` apart.
INLINE MaterialValues material_values(const Scene* scene, __global const MaterialRecord* material,
                                      const Coordinates* at, __global const float4* graph_values, uint stride) {
    MaterialValues values;
#define LOAD_CONSTANT(name, kind, x, y, z) values.name = FROM_RECORD_##kind(material->name);
    SHADED_INPUTS(LOAD_CONSTANT)

    __global const InputBinding* binding = ARENA(InputBinding, scene->materials, material->bindings);
#pragma unroll 1
    for (uint left = material->binding_count; left > 0; --left, ++binding) {
        float3 value;
#ifdef GRAPH_INPUTS
        if (binding->source == SOURCE_GRAPH) {
            value = graph_values->xyz;
            graph_values += stride;
        } else
#endif
            value = texture_input(scene, binding, at);

        const uint input = binding->input;
#define STORE_VALUE(name, kind, x, y, z) values.name = input == INPUT_##name ? FROM_VALUE_##kind(value) : values.name;
        SHADED_INPUTS(STORE_VALUE)
    }
    values.base_color *= at->color.xyz;
    return values;
}

/// The radiance of a point on an emissive triangle, times the chance that a ray meets it.
INLINE float3 emitted_radiance(const Scene* scene, uint surface_index, uint triangle, float2 weights) {
    if (surface_index & EMITTER_SWAPPED) weights = weights.yx;
    __global const Surface* surface = surface_at(scene, surface_index & ~EMITTER_SWAPPED);
    __global const MaterialRecord* material = material_of(scene, surface);
    float3 radiance = material->emission.xyz;
    if (material->emission_binding != NO_INDEX || material->flags & (MATERIAL_MASK | MATERIAL_BLEND)) {
        const Coordinates at = coordinates_at(scene, surface, triangle, weights);
        if (material->emission_binding != NO_INDEX) {
            radiance = texture_input(scene, ARENA(InputBinding, scene->materials, material->emission_binding), &at);
        }
        radiance *= coverage(scene, material, &at);
    }
    return fmax(radiance, 0.0f);
}
