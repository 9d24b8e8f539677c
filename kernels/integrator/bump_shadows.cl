// Normal maps and bumps as Cycles shades them, for materials with MATERIAL_SHADOWS_BUMPS. Only reflections take the
// bent normal, and what would leave beneath the smooth surface is lost.
#pragma once

#include "bsdf/bsdf.cl"
#include "geometry/octahedral.cl"

/// Tilts a normal back towards the geometric one, just enough that the mirror direction is above the surface.
INLINE float3 tilt_normal(float3 normal, float3 geometric, float3 wo) {
    const float height = dot(wo, geometric), lean = dot(normal, geometric), least = fmin(0.01f, 0.9f * height);
    if (2.0f * dot(wo, normal) * lean - height >= least && lean > 0.0f) return normal;
    const float3 across = unit_or(normal - geometric * lean, basis_around(geometric).x);
    // At a tilt t, the mirror direction's height is dot(view, (cos 2t, sin 2t)).
    const float2 view = (float2)(height, dot(wo, across));
    const float length2 = fmax(dot(view, view), FLT_MIN);
    const float cos_twice = (least * view.x - safe_sqrt(length2 - sqr(least)) * view.y) / length2;
    return across * safe_sqrt(0.5f - 0.5f * cos_twice) + geometric * safe_sqrt(0.5f + 0.5f * cos_twice);
}

#ifdef LAMP_SHAPES
/// `value` is that for the tilted normal. Every direction above both the mapped and the smooth surface lies above that
/// one too, so the diffuse lobe can keep its pdf.
INLINE BsdfValue shadow_bump(const Bsdf* bsdf, float3 wi, BsdfValue value) {
    const float3 mapped = decode_direction(bsdf->mapped_normal), smooth = decode_direction(bsdf->smooth_normal);
    const float height = dot(wi, smooth), tilted = dot(wi, bsdf->basis.z);
    if (!(tilted > 0.0f)) return value;
    if (!(height > 0.0f)) {
        const BsdfValue lost = {(float3)(0.0f), (float3)(0.0f), (float3)(0.0f), 0.0f};
        return lost;
    }
    // Conty Estevez, Lecocq and Stein 2019, "A Microfacet-Based Shadowing Function to Solve the Bump Terminator
    // Problem".
    const float alpha2 = saturate(0.125f / fmax(sqr(dot(mapped, smooth)), 1e-6f) - 0.125f);
    const float unshadowed = 2.0f * height / (height + safe_sqrt(mix(sqr(height), 1.0f, alpha2)));
    value.diffuse *= unshadowed * clamp(dot(wi, mapped) / tilted, 0.0f, 8.0f);
    return value;
}
#endif
