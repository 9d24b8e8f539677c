// Makes a vertex of a point on a surface, in the same way for paths and for the beams that follow light through glass.
#pragma once

#include "bsdf/dispersion.cl"
#include "integrator/vertex.cl"
#include "material/evaluate.cl"

/// Glass that is barely rough blurs light by less than a degree, which a surface cannot show if it scatters that light
/// with a pdf below this. For such light the glass counts as smooth, so that it can be sampled.
#define BLUR_HIDING_PDF 50.0f

/// The upper bound is that of `passes_light_samples` on the host.
INLINE bool is_barely_rough(const MaterialValues* values) {
    return sqr(values->roughness) >= GGX_MIN_ALPHA && values->roughness <= 0.1f;
}

typedef struct {
    /// Whether the surface bounds a solid.
    bool is_solid;
    /// False where the ray goes straight on, since nothing changes that could turn it.
    bool is_real;
    /// As in Boundary.
    bool is_sheet;
    float outer_ior, outer_dispersion;
} Interface;

/// Sets the vertex's far solids from its near ones.
INLINE Interface find_interface(const Scene* scene, const SurfacePoint* point, bool front, bool is_solid,
                                Vertex* vertex) {
    Interface interface = {is_solid, true, false, 1.0f, 0.0f};
    if (!is_solid) return interface;
    const Boundary boundary = cross_boundary(scene, vertex->near_solids, point, front);
    interface.is_real = point->material->flags & MATERIAL_NO_SURFACE ? is_bubble(scene, &boundary) : boundary.is_real;
    interface.is_sheet = boundary.is_sheet;
    interface.outer_ior = solid_at(scene, boundary.outer)->ior;
    interface.outer_dispersion = solid_at(scene, boundary.outer)->dispersion;
    vertex->far_solids = boundary.beyond;
    return interface;
}

/// What it does to radiance that a ray passes from the vertex's near solids to its far ones without a turn. It undoes
/// what refraction did on the way in, so that a solid that is partly transparent neither gains nor loses light.
INLINE float unbent_radiance_scale(const Scene* scene, const Vertex* vertex) {
    return sqr(radiance_ior(scene, vertex->near_solids) / radiance_ior(scene, vertex->far_solids));
}

#ifdef FULL_SHADING
INLINE bool is_dispersive(const Interface* interface, const MaterialValues* values) {
    return interface->is_solid && !interface->is_sheet && values->transmission > 0.0f &&
           (values->dispersion > 0.0f || interface->outer_dispersion > 0.0f);
}

/// Gives both sides their indices at a wavelength.
INLINE void disperse(Interface* interface, MaterialValues* values, float wavelength) {
    const float2 ior = dispersed_ior((float2)(values->ior, interface->outer_ior),
                                     (float2)(values->dispersion, interface->outer_dispersion), wavelength);
    values->ior = ior.x;
    interface->outer_ior = ior.y;
}
#endif

/// Completes `context`, which is bsdf_context's, and sets the vertex's place and BSDF.
INLINE void prepare_vertex(const Scene* scene, const SurfacePoint* point, bool front, const Interface* interface,
                           const MaterialValues* values, BsdfContext* context, Vertex* vertex) {
    context->solid = interface->is_solid && !interface->is_sheet;
    context->inside = context->solid && !front;
    context->outer_ior = interface->outer_ior;
    vertex->bsdf = bsdf_prepare(values, context, ARENA(float, scene->lookup, LOOKUP_BSDF));
    vertex->bsdf.keeps_radiance = context->solid && solid_at(scene, point->material->solid)->refracts_alone;
    vertex->position = point->position;
    vertex->normal = front ? point->geometric_normal : -point->geometric_normal;
    vertex->ray_offset = point->ray_offset;
    vertex->bulge = front ? point->bulge : point->bulge.yx;
}
