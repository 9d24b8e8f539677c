// Inputs that come from a texture, and the opacity that traversal and light sampling need.
#pragma once

#include "geometry/coordinates.cl"
#include "geometry/hit.cl"
#include "material/footprint.cl"
#include "material/texture.cl"

INLINE float3 texture_input(const Scene* scene, __global const InputBinding* binding, const Coordinates* at) {
    const bool second_set = texture_uses_second_uv(&binding->texture);
    const float4 texel =
        sample_texture(scene, &binding->texture, second_set ? at->uv1 : at->uv0, uv_footprint(at, second_set));
    const uint source = binding->source;
    const float channel = source < 2 ? (source == 0 ? texel.x : texel.y) : source == 2 ? texel.z : texel.w;
    return binding->offset.xyz + binding->factor.xyz * (source == SOURCE_RGB ? texel.xyz : (float3)(channel));
}

#ifdef OPACITY_GRAPHS
/// Defined in inputmap/opacity.cl.
OUTLINE float graph_opacity(const Scene* scene, const Hit* hit, float3 direction, uint ray_kind);
#endif

/// For a material without a graph on it.
INLINE float opacity_at(const Scene* scene, __global const MaterialRecord* material, const Coordinates* at) {
    if (material->opacity_binding == NO_INDEX) return material->opacity;
    return texture_input(scene, ARENA(InputBinding, scene->materials, material->opacity_binding), at).x;
}

/// The chance that a ray meets a surface with MATERIAL_MASK or MATERIAL_BLEND.
INLINE float coverage(__global const MaterialRecord* material, float opacity, const Coordinates* at) {
    opacity *= at->color.w;
    return material->flags & MATERIAL_MASK ? (opacity >= material->alpha_cutoff ? 1.0f : 0.0f) : saturate(opacity);
}
