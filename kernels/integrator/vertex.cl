// A place where a path scatters, on a surface or in a medium.
#pragma once

#include "bsdf/bsdf.cl"
#include "bsdf/phase.cl"
#include "geometry/surface_point.cl"
#include "integrator/bump_shadows.cl"
#include "integrator/strand.cl"
#include "medium/solids.cl"

typedef struct {
    float3 position;
    /// The geometric normal on the side that the path came from; zero in a medium.
    float3 normal;
    float ray_offset;
    /// As in SurfacePoint, for the near side and the far side.
    float2 bulge;
    SolidStack near_solids, far_solids;
    /// Whether scattering here counts as a bounce, and whether it is worth sampling a light.
    bool is_bounce, samples_light;
    Bsdf bsdf;
#ifdef FULL_SHADING
    bool in_medium;
    float anisotropy;
#endif
} Vertex;

INLINE bool in_medium(const Vertex* vertex) {
#ifdef FULL_SHADING
    return vertex->in_medium;
#else
    return false;
#endif
}

/// Turns a shading normal just enough that the mirror direction is above the geometric surface.
INLINE float3 bend_normal(float3 normal, float3 geometric, float3 wo) {
    const float3 mirrored = 2.0f * dot(wo, normal) * normal - wo;
    const float shortfall = fmin(0.01f, 0.5f * dot(wo, geometric)) - dot(mirrored, geometric);
    if (shortfall <= 0.0f && dot(wo, normal) > 0.0f) return normal;
    return unit_or(wo + unit_or(mirrored + fmax(shortfall, 0.0f) * geometric, geometric), geometric);
}

/// The shading frame and the rest of what the BSDF needs. `side` is -1 where the path meets the back.
INLINE BsdfContext bsdf_context(const Scene* scene, Hit hit, const SurfacePoint* point, const MaterialValues* values,
                                float3 wo, float side) {
    const float3 geometric = side * point->geometric_normal;
    BsdfContext context = {.wo = wo, .outer_ior = 1.0f};
    const bool has_tangent = point->material->flags & MATERIAL_NEEDS_TANGENT;
    Basis space = {.z = point->normal};
    float3 normal = point->normal;
    if (has_tangent) {
        space = tangent_space(scene, hit, point);
        normal = unit_or(to_world(space, values->normal), normal);
    }
    // A bent normal would refract light into orbits of total internal reflection that it can never leave.
    const bool may_enter = point->material->solid != NO_SOLID && side > 0.0f && dot(wo, normal) > 0.01f;
    float3 bent = bend_normal(side * normal, geometric, wo);
#ifdef LAMP_SHAPES
    if (point->material->flags & MATERIAL_SHADOWS_BUMPS) {
        bent = tilt_normal(side * normal, geometric, wo);
        context.mapped_normal = encode_direction(side * normal);
        context.smooth_normal = encode_direction(side * point->normal);
    }
#endif
    context.basis = basis_around(may_enter ? normal : bent);
#ifdef FULL_SHADING
    context.coat_normal =
        bend_normal(side * unit_or(to_world(space, values->clearcoat_normal), space.z), geometric, wo);
    if (has_tangent) {
        Basis* basis = &context.basis;
        basis->x = unit_or(space.x - basis->z * dot(basis->z, space.x), basis->x);
        basis->y = cross(basis->z, basis->x);
        if (dot(basis->y, space.y) < 0.0f) basis->y = -basis->y;
    }
    if (values->hair > 0.0f) place_strand(&context, hit, point);
#endif
    return context;
}

/// Where a ray towards `wi` starts, on the near side of the surface or `through` it.
///
/// Shading normals send some rays into their own flat triangle. Those start from the smooth surface instead, which
/// removes the shadow terminator. Where there is none, as under a normal map, they scatter again: no energy is lost.
INLINE float3 ray_origin(const Vertex* vertex, float3 wi, bool through) {
    const float3 normal = through ? -vertex->normal : vertex->normal;
    const float lift = (through ? vertex->bulge.y : vertex->bulge.x) * saturate(1.0f - 20.0f * dot(wi, normal));
    return vertex->position + normal * (vertex->ray_offset + lift);
}

/// f |cos| and its pdf, without the radiance scale.
INLINE BsdfValue scattering_value(const Vertex* vertex, float3 wo, float3 wi) {
#ifdef FULL_SHADING
    if (vertex->in_medium) {
        const float phase = phase_eval(vertex->anisotropy, wo, wi);
        const BsdfValue value = {(float3)(phase), (float3)(0.0f), (float3)(0.0f), phase};
        return value;
    }
#endif
    const BsdfValue value = bsdf_eval(&vertex->bsdf, wi);
#ifdef LAMP_SHAPES
    if (vertex->bsdf.mapped_normal != vertex->bsdf.smooth_normal) return shadow_bump(&vertex->bsdf, wi, value);
#endif
    return value;
}

INLINE BsdfSample scattering_sample(const Vertex* vertex, float3 wo, float3 u) {
#ifdef FULL_SHADING
    if (vertex->in_medium) {
        const BsdfSample sample = {phase_sample(vertex->anisotropy, wo, u.xy), BSDF_REFLECTED, (float3)(1.0f), 1.0f};
        return sample;
    }
#endif
    return bsdf_sample(&vertex->bsdf, u);
}

INLINE float3 total_value(BsdfValue value) { return value.diffuse + value.specular + value.transmission; }
