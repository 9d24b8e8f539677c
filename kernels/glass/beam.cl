// Follows a ray through clear glass as a path would go, and with it how the ray changes when its first direction does:
// Igehy 1999, "Tracing Ray Differentials".
#pragma once

#include "geometry/traversal.cl"
#include "glass/route.cl"
#include "integrator/step.cl"
#include "integrator/surface_vertex.cl"
#include "medium/medium.cl"
#ifdef VOLUMES
#include "volume/tracking.cl"
#endif

/// A beam that crosses more surfaces than this counts as blocked.
#define MAX_BEAM_CROSSINGS 256

/// The change of a ray for each radian that its first direction turns.
typedef struct {
    float3 origin, direction;
} Differential;

typedef struct {
    float3 origin, direction;
    /// For a turn towards the x and the y of basis_around(the first direction).
    Differential u, v;
    /// What is left of the radiance.
    float3 passed;
    SolidStack solids;
    /// How far along the ray it has passed boundaries that did not turn it.
    float covered;
    uint crossings;
    /// As in Passage.
    uint lens;
    bool is_refracted;
    /// Whether any of the solids lay in a lens.
    bool met_lens;
    /// Whether it took barely rough glass for smooth.
    bool is_smoothed;
    /// Whether it has gone through a surface, which makes a path's ray one of RAY_TRANSMISSION.
    bool is_transmitted;
    /// Whether it has crossed a dispersive interface. `passed` leaves out the colour of the wavelength. A fifth bool
    /// would leave seven bytes of padding, which Oclgrind cannot clear.
    uint is_dispersed;
} Beam;

typedef enum {
    BEAM_GOES_ON,
    /// It has come as far as the light, though perhaps beside it.
    BEAM_ARRIVES,
    /// It has met something that is not clear glass.
    BEAM_BLOCKED,
    /// The glass reflects it totally. Its `direction` is then a turn that would get it through.
    BEAM_TOO_SLANTED,
    /// The glass is rough or opaque there, or the beam has turned away from the light.
    BEAM_LOST,
} BeamEnd;

INLINE Beam make_beam(float3 origin, float3 direction, SolidStack solids) {
    const Basis basis = basis_around(direction);
    const Beam beam = {
        origin, direction, {(float3)(0.0f), basis.x}, {(float3)(0.0f), basis.y}, (float3)(1.0f), solids, 0.0f,
        0,      NO_INDEX};
    return beam;
}

/// Moves a differential's origin to the plane that the beam meets at `distance`.
INLINE void transfer(Differential* change, float3 direction, float distance, float3 normal) {
    const float3 beside = change->origin + distance * change->direction;
    change->origin = beside - direction * (dot(beside, normal) / dot(direction, normal));
}

/// Snell's law, differentiated. `ratio` is the near side's index over the far side's.
INLINE void refract_differential(Differential* change, float3 before, float3 after, float3 normal, float3 normal_change,
                                 float ratio) {
    const float near = -dot(before, normal), far = -dot(after, normal);
    const float near_change = -dot(change->direction, normal) - dot(before, normal_change);
    change->direction = ratio * change->direction + (ratio - sqr(ratio) * near / far) * near_change * normal +
                        (ratio * near - far) * normal_change;
}

/// The change of a hit's weights for an offset in its triangle's plane.
INLINE float2 weights_change(const SurfacePoint* point, float3 offset) {
    const float3 across_c = cross(point->edge_c, point->geometric_normal);
    const float3 across_b = cross(point->geometric_normal, point->edge_b);
    return (float2)(dot(offset, across_c), dot(offset, across_b)) / dot(point->edge_b, across_c);
}

typedef struct {
    MaterialValues values;
    BsdfContext context;
    /// The differentials of the shading normal.
    float3 normal_u, normal_v;
} GlassPoint;

#ifdef GLASS_GRAPHS
/// Defined in inputmap/glass.cl.
OUTLINE void glass_graph(const Scene* scene, const Hit* hit, float3 direction, float choice, __global float4* outputs);
#endif

/// Leaves the outputs of the material's graph where `material_values` reads them. `choice` picks among mixed surfaces.
INLINE void run_glass_graph(const Step* step, Hit hit, const SurfacePoint* point, float3 direction, float choice) {
#ifdef GLASS_GRAPHS
    if (point->material->graph == NO_INDEX) return;
    const Scene* scene = step->scene;
    const Scene copy = COPY_OF_SCENE;
    glass_graph(&copy, &hit, direction, choice, step->pool->graph_values + step->queued);
#endif
}

/// Takes the normal's differentials from two points close by, so that they hold for normal maps and bumps too. The
/// graph has been run at the centre.
INLINE GlassPoint glass_point(const Step* step, const Beam* beam, Hit hit, const SurfacePoint* centre, float side,
                              float choice) {
    const Scene* scene = step->scene;
    const bool is_curved =
        centre->material->solid != NO_SOLID && (centre->surface->flags & SURFACE_NORMALS || is_round(centre->surface) ||
                                                centre->material->flags & MATERIAL_NEEDS_TANGENT);
    __global float4* graph_values = step->pool->graph_values + step->queued;
    GlassPoint glass;
    glass.normal_u = glass.normal_v = 0.0f;
    float3 normal = 0.0f;
    // The centre comes first, then u, then v.
#pragma unroll 1
    for (uint probe = 0; probe < (is_curved ? 3 : 1); ++probe) {
        const Differential change = probe == 1 ? beam->u : beam->v;
        const float2 rate = weights_change(centre, change.origin);
        const float turn = fmin(0x1p-11f / fmax(approx_length(change.direction), 1.0f), 0.02f / approx_length(rate));
        Hit beside = hit;
        float3 wo = -beam->direction;
        if (probe > 0) beside.weights += turn * rate, wo = unit(wo - turn * change.direction);

        const SurfacePoint point = surface_point(scene, beside);
        if (probe > 0) run_glass_graph(step, beside, &point, -wo, choice);
        const MaterialValues values =
            material_values(scene, point.material, &point.coordinates, graph_values, step->frame->capacity);
        const BsdfContext context = bsdf_context(scene, beside, &point, &values, wo, side);
        if (probe == 0) glass.values = values, glass.context = context, normal = context.basis.z;
        if (probe == 1) glass.normal_u = (context.basis.z - normal) / turn;
        if (probe == 2) glass.normal_v = (context.basis.z - normal) / turn;
    }
    return glass;
}

/// How far the beam has to go until it is level with the target. It stops short, so as not to hit an emitter itself.
INLINE float beam_reach(const Beam* beam, Target target) {
    if (target.w == 0.0f) return INFINITY;
    const float distance = dot(towards(target, beam->origin), beam->direction);
    return shadow_ray_length(beam->is_refracted ? distance * (1.0f - 0x1p-10f) : distance, target.xyz);
}

INLINE bool is_reflected_totally(const Bsdf* bsdf) {
    return bsdf->solid && bsdf->transmission.alpha == 0.0f &&
           scaled_refracted_cosine(bsdf->wo.z, bsdf->transmission.eta) == 0.0f;
}

/// Traces one ray of the beam, at the wavelength of `sampler`. That `set` decides about partly transparent and mixed
/// surfaces. Solids block it unless it `may_refract`.
INLINE BeamEnd advance_beam(const Step* step, Beam* beam, Target target, bool may_refract, Sampler sampler, uint set) {
    const uint key = sample_key(sampler, set);
    const Scene* scene = step->scene;
    const Ray ray = {beam->origin, beam->direction, just_past(beam->covered), beam_reach(beam, target),
                     ray_key(key, RAY_SHADOW)};
    if (!(ray.far > 0.0f)) return beam->is_refracted ? BEAM_LOST : BEAM_ARRIVES;
    const Hit hit = trace(scene, ray, false);
    const Medium medium = medium_along(scene, beam->solids, ray.origin, ray.direction, beam->covered, hit.distance);
    if (medium.begin < medium.end) beam->passed *= transmittance(&medium, hit.distance);
#ifdef VOLUMES
    // Whether a search finds its way must not depend on chance, so an estimate of 0 does not end the beam.
    const float3 crossed = volume_transmittance(scene, ray.origin, ray.direction, beam->covered, hit.distance, key);
    beam->passed = fmax(beam->passed * crossed, fmin(beam->passed, 1e-20f));
#endif
    if (hit.leaf == NO_INDEX) return BEAM_ARRIVES;

    const SurfacePoint point = surface_point(scene, hit);
    const uint flags = point.material->flags;
    if (!(flags & (MATERIAL_PASSES_SAMPLES | MATERIAL_NO_SURFACE | MATERIAL_TINTS)) ||
        ++beam->crossings > MAX_BEAM_CROSSINGS)
        return BEAM_BLOCKED;
    const float choice = sample_surface_choice(sampler, set);
    run_glass_graph(step, hit, &point, ray.direction, choice);
    const bool front = dot(point.geometric_normal, ray.direction) < 0.0f;
    Vertex vertex;
    vertex.near_solids = vertex.far_solids = beam->solids;
    Interface interface = find_interface(scene, &point, front, point.material->solid != NO_SOLID, &vertex);
    const float3 tint = surface_tint(point.material, step->pool->graph_values + step->queued);
    if (max3(tint) > 0.0f) {
        beam->passed *= tint * unbent_radiance_scale(scene, &vertex);
        beam->solids = vertex.far_solids;
        beam->covered = hit.distance;
        return BEAM_GOES_ON;
    }
    if (!(flags & (MATERIAL_PASSES_SAMPLES | MATERIAL_NO_SURFACE))) return BEAM_BLOCKED;

    if (interface.is_solid && (interface.is_real || flags & MATERIAL_PASSES_SAMPLES)) {
        if (!may_refract) return BEAM_BLOCKED;
        const uint lens = solid_box_around(scene, point.position);
        if (!beam->is_refracted) beam->lens = lens;
        beam->is_refracted = true;
        beam->met_lens |= interface.is_real && lens < scene->layout->glass.lenses;
    }
    beam->solids = vertex.far_solids;
    if (!interface.is_real) {
        beam->covered = hit.distance;
        return BEAM_GOES_ON;
    }

    Beam met = *beam;
    transfer(&met.u, ray.direction, hit.distance, point.geometric_normal);
    transfer(&met.v, ray.direction, hit.distance, point.geometric_normal);
    GlassPoint glass = glass_point(step, &met, hit, &point, front ? 1.0f : -1.0f, choice);
    if (is_barely_rough(&glass.values)) glass.values.roughness = 0.0f, met.is_smoothed = true;
#ifdef FULL_SHADING
    if (is_dispersive(&interface, &glass.values)) {
        disperse(&interface, &glass.values, wavelength_of(sample_spectrum(sampler)));
        met.is_dispersed = true;
    }
#endif
    prepare_vertex(scene, &point, front, &interface, &glass.values, &glass.context, &vertex);
    const BsdfSample through = bsdf_pass_through(&vertex.bsdf);
    if (through.flags == 0) {
        if (!is_reflected_totally(&vertex.bsdf)) return BEAM_LOST;
        // The way of the target's light, if this surface were the only one.
        const float2 across =
            to_local(vertex.bsdf.basis, unit(towards(target, point.position))).xy * vertex.bsdf.transmission.eta;
        const float3 steeper = to_world(vertex.bsdf.basis, (float3)(across, -safe_sqrt(1.0f - dot(across, across))));
        beam->direction = steeper - ray.direction;
        return BEAM_TOO_SLANTED;
    }

    met.passed *= through.weight * bsdf_radiance_scale(&vertex.bsdf);
    met.origin = ray_origin(&vertex, through.wi, true);
    met.covered = 0.0f;
    met.is_transmitted = true;
    if (vertex.bsdf.solid) {
        const float3 normal = vertex.bsdf.basis.z;
        refract_differential(&met.u, ray.direction, through.wi, normal, glass.normal_u, 1.0f / through.eta);
        refract_differential(&met.v, ray.direction, through.wi, normal, glass.normal_v, 1.0f / through.eta);
        met.direction = through.wi;
    }
    *beam = met;
    return max3(met.passed) > 0.0f ? BEAM_GOES_ON : BEAM_LOST;
}
