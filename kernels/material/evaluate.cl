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

/// The outputs of the material's graph lie at `graph_values`, `stride` apart.
INLINE MaterialValues material_values(const Scene* scene, __global const MaterialRecord* material,
                                      const Coordinates* at, __global const float4* graph_values, uint stride) {
    MaterialValues values;
#define LOAD_CONSTANT(name, kind, x, y, z) values.name = FROM_RECORD_##kind(material->name);
    SHADED_INPUTS(LOAD_CONSTANT)

#ifdef GRAPH_INPUTS
    if (material->flags & MATERIAL_TINTS) graph_values += stride;
#endif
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
#ifdef FULL_SHADING
    values.hair_color *= at->color.xyz;
#endif
    return values;
}

/// Where it is not black, the ray goes straight on, times this colour. See Material::tint.
INLINE float3 surface_tint(__global const MaterialRecord* material, __global const float4* graph_values) {
#ifdef GRAPH_INPUTS
    if (material->flags & MATERIAL_TINTS) return graph_values->xyz;
#endif
    return 0.0f;
}

/// For a material without a graph on it.
INLINE float3 emission_at(const Scene* scene, __global const MaterialRecord* material, const Coordinates* at) {
    if (material->emission_binding == NO_INDEX) return material->emission.xyz;
    return texture_input(scene, ARENA(InputBinding, scene->materials, material->emission_binding), at);
}

#ifdef EMISSION_GRAPHS
/// Defined in inputmap/emission.cl.
OUTLINE float3 graph_emission(const Scene* scene, uint surface_index, uint triangle, float2 weights, float4 way);
#endif

/// The radiance of a point on an emissive triangle, times the chance that a ray meets it. `way` is the direction and
/// the distance to it.
INLINE float3 emitted_radiance(const Scene* scene, uint surface_index, uint triangle, float2 weights, float4 way) {
    if (surface_index & EMITTER_SWAPPED) weights = weights.yx;
    __global const Surface* surface = surface_at(scene, surface_index & ~EMITTER_SWAPPED);
    __global const MaterialRecord* material = material_of(scene, surface);
#ifdef EMISSION_GRAPHS
    if (material->emission_graph != NO_INDEX || material->opacity_graph != NO_INDEX) {
        const Scene copy = COPY_OF_SCENE;
        return graph_emission(&copy, surface_index, triangle, weights, way);
    }
#endif
    float3 radiance = material->emission.xyz;
    const bool is_partial = material->flags & (MATERIAL_MASK | MATERIAL_BLEND);
    if (material->emission_binding != NO_INDEX || is_partial) {
        const Coordinates at = coordinates_at(scene, surface, triangle, weights);
        radiance = emission_at(scene, material, &at);
        if (is_partial) radiance *= coverage(material, opacity_at(scene, material, &at), &at);
    }
    return fmax(radiance, 0.0f);
}
