// The first half of a step: follows the ray to where it scatters, and gathers the light that it finds.
#pragma once

#include "integrator/gather.cl"
#include "integrator/vertex.cl"
#include "material/evaluate.cl"

typedef enum {
    PATH_ENDS,
    /// The ray goes on in the next step, past a boundary that does not turn it.
    PATH_PASSES,
    PATH_SCATTERS,
} Arrival;

/// What the shading of one path works with.
typedef struct {
    const Scene* scene;
    const Pool* pool;
    __constant Frame* frame;
    /// The path's position in the ray queue.
    uint queued;
} Step;

INLINE void set_solids(const Pool* pool, Path* path, SolidStack solids) {
    path->state = solids != 0 ? path->state | PATH_IN_SOLID : path->state & ~PATH_IN_SOLID;
    if (solids != 0) pool->solids[path->slot] = solids;
}

#ifdef FULL_SHADING
/// A walk leaves through a white, diffuse surface, where light can be sampled.
INLINE void become_walk_exit(MaterialValues* values) {
#define SET_DEFAULT(name, kind, x, y, z) values->name = FROM_VALUE_##kind(((float3)(x, y, z)));
    MATERIAL_INPUTS(SET_DEFAULT)
    values->base_color = 1.0f;
    values->specular = 0.0f;
    values->diffuse_transmission = 1.0f;
}

/// Keeps the medium beneath this point, for the case that the path goes in.
INLINE void prepare_walk(const Step* step, const Path* path, __global const MaterialRecord* material, float3 color) {
    const float3 extinction = 1.0f / material->subsurface_radius.xyz;
    step->pool->walk_extinction[path->slot] = (float4)(extinction, 0.0f);
    step->pool->walk_scattering[path->slot] =
        (float4)(extinction * single_scattering_albedo(clamp(color, 0.0f, 1.0f)), 0.0f);
}
#endif

/// Whether the path may gather light, but not scatter again.
INLINE bool is_spent(const Step* step, const Path* path) {
#ifdef LIGHT_PASSES
    if (path->state & PATH_CAUGHT && !(path->state & PATH_FROM_CAMERA)) return true;
#endif
    return path_bounces(path->state) > step->frame->max_bounces;
}

#ifdef LIGHT_PASSES
/// The camera sees a hole in a holdout or a shadow catcher. The film fills a catcher's with its shadow.
INLINE void cut_hole(const Step* step, Path* path, bool catches) {
    const float share = saturate(mean3(path->throughput));
    step->pool->radiance[path->slot].w += share;
    if (!catches) return;
    path->state |= PATH_CAUGHT;
    add_to_layer(step->pool, path->slot, step->frame->aovs.catcher, (float3)(0.0f, 0.0f, share));
}
#endif

INLINE Arrival arrive_at_surface(const Step* step, Path* path, Hit hit, LightSink* sink, Vertex* vertex) {
    const Scene* scene = step->scene;
    const SurfacePoint point = surface_point(scene, hit);
    __global const MaterialRecord* material = point.material;
    const uint flags = material->flags;
    const bool front = dot(point.geometric_normal, path->direction) < 0.0f;
    const bool leaves_walk = path->state & PATH_WALKING && flags & MATERIAL_SUBSURFACE;
    bool solid = material->solid != NO_SOLID && !leaves_walk;

    float outer_ior = 1.0f;
    if (solid) {
        const Boundary boundary = cross_boundary(scene, vertex->near_solids, &point, front);
        if (!boundary.is_real || (flags & MATERIAL_NO_SURFACE && !is_bubble(scene, &boundary))) {
            // Shadow rays stop at a surface even where it is no interface, so no light sample competes beyond it.
            if (!(flags & MATERIAL_NO_SURFACE)) path->pdf = 0.0f;
            set_solids(step->pool, path, boundary.beyond);
            step->pool->resume[path->slot] = hit.distance;
            path->state |= PATH_RESUMED;
            return PATH_PASSES;
        }
        vertex->far_solids = boundary.beyond;
        outer_ior = solid_at(scene, boundary.outer)->ior;
        solid = !boundary.is_sheet;
    }

#ifdef LIGHT_PASSES
    if (path->state & PATH_FROM_CAMERA && flags & (MATERIAL_HOLDOUT | MATERIAL_CATCHER)) {
        cut_hole(step, path, !(flags & MATERIAL_HOLDOUT));
        if (flags & MATERIAL_HOLDOUT) return PATH_ENDS;
    }
#endif

    const bool last = is_spent(step, path);
    const bool emits = flags & MATERIAL_UNLIT || (flags & MATERIAL_EMITS && (front || flags & MATERIAL_DOUBLE_SIDED));
    if (last && !emits) return PATH_ENDS;
    MaterialValues values = material_values(scene, material, &point.coordinates,
                                            step->pool->graph_values + step->queued, step->frame->capacity);
    if (emits)
        gather_emission(scene, sink, &point, hit.distance,
                        flags & MATERIAL_UNLIT ? values.base_color : values.emission);
    if (last || flags & MATERIAL_UNLIT) return PATH_ENDS;

#ifdef FULL_SHADING
    if (leaves_walk) {
        become_walk_exit(&values);
        path->state &= ~PATH_WALKING;
    } else if (flags & MATERIAL_SUBSURFACE) {
        prepare_walk(step, path, material, values.base_color);
    }
#endif
    const float side = front ? 1.0f : -1.0f;
    BsdfContext context = bsdf_context(scene, hit, &point, &values, -path->direction, side);
    context.solid = solid;
    context.inside = solid && !front;
    context.outer_ior = outer_ior;
    vertex->bsdf = bsdf_prepare(&values, &context, ARENA(float, scene->lookup, LOOKUP_BSDF));
    vertex->position = point.position;
    vertex->normal = side * point.geometric_normal;
    vertex->clearance = point.clearance;
    vertex->bulge = front ? point.bulge : point.bulge.yx;
    vertex->is_bounce = true;
    vertex->wants_light = bsdf_is_rough(&vertex->bsdf);
    return PATH_SCATTERS;
}

/// Carries the path through whatever fills the ray. Returns whether it scatters on the way.
INLINE bool cross_medium(const Step* step, Path* path, Hit hit, LightSink* sink, Vertex* vertex) {
#ifndef FULL_SHADING
    if (path->state & PATH_IN_SOLID) {
        const float begin = path->state & PATH_RESUMED ? step->pool->resume[path->slot] : 0.0f;
        const Medium medium =
            medium_along(step->scene, vertex->near_solids, path->origin, path->direction, begin, hit.distance);
        path->throughput *= transmittance(&medium, hit.distance);
    }
    return false;
#else
    const float begin = path->state & PATH_RESUMED ? step->pool->resume[path->slot] : 0.0f;
    const bool walking = path->state & PATH_WALKING;
    Medium medium = medium_along(step->scene, vertex->near_solids, path->origin, path->direction, begin, hit.distance);
    if (walking) {
        const Medium beneath = {step->pool->walk_extinction[path->slot].xyz,
                                step->pool->walk_scattering[path->slot].xyz,
                                0.0f,
                                begin,
                                fmin(hit.distance, FLT_MAX),
                                true};
        medium = beneath;
    }
    LightSink lamps = light_sink(step->pool, path, &medium, begin);
    gather_lamps(step->scene, &lamps, hit.distance);
    sink->sum += lamps.sum;

    vertex->in_medium = false;
    if (medium.begin == medium.end) return false;
    const float distance =
        sample_free_flight(&medium, sample_set(path->sampler, light_set(path->state)).w, &path->throughput);
    if (distance == INFINITY) return false;

    vertex->in_medium = true;
    vertex->anisotropy = medium.anisotropy;
    vertex->position = path->origin + distance * path->direction;
    vertex->normal = 0.0f;
    vertex->clearance = 0.0f;
    vertex->bulge = 0.0f;
    // Milk needs hundreds of events to look white, so those behind a surface are free.
    vertex->is_bounce = !medium.enclosed;
    vertex->wants_light = !walking;
    return true;
#endif
}

INLINE Arrival arrive(const Step* step, Path* path, Vertex* vertex) {
    const Hit hit = load_hit(step->pool, step->queued);
    vertex->near_solids = vertex->far_solids = path->state & PATH_IN_SOLID ? step->pool->solids[path->slot] : 0;

    LightSink sink = light_sink(step->pool, path, 0, 0.0f);
    float transparency = 0.0f;
    Arrival arrival = PATH_ENDS;
    if (cross_medium(step, path, hit, &sink, vertex)) {
        if (!is_spent(step, path)) arrival = PATH_SCATTERS;
    } else if (hit.leaf != NO_INDEX) {
        arrival = arrive_at_surface(step, path, hit, &sink, vertex);
    } else if (path->state & PATH_FROM_CAMERA && step->frame->transparent) {
        transparency = saturate(mean3(path->throughput));
    } else {
        gather_sky(step->scene, &sink);
    }
#ifdef LIGHT_PASSES
    // Smoke casts a shadow, and the fog does not.
    const bool in_fog = vertex->in_medium && vertex->near_solids == 0;
    if (path->state & PATH_FIRST_BOUNCE && arrival != PATH_PASSES && !in_fog)
        tally_sky(step->scene, step->pool, path, hit.leaf == NO_INDEX && !vertex->in_medium);
#endif
    const float4 gathered = (float4)(sink.sum, transparency);
    if (gathered.x + gathered.y + gathered.z + gathered.w != 0.0f) step->pool->radiance[path->slot] += gathered;
    return arrival;
}
