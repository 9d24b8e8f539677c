// The first half of a step: follows the ray to where it scatters, and adds the emission that it finds.
#pragma once

#include "bsdf/blur.cl"
#include "geometry/visibility.cl"
#include "integrator/bounce_limits.cl"
#include "integrator/emission.cl"
#include "integrator/surface_vertex.cl"
#include "volume/collision.cl"

typedef enum {
    PATH_ENDS,
    /// The ray goes on in the next step, past a boundary that does not turn it.
    PATH_PASSES,
    PATH_SCATTERS,
    /// It scatters at clear glass, and a light sample competes for the light that it finds by going through.
    PATH_HITS_GLASS,
} HitOutcome;

INLINE void set_solids(const Pool* pool, Path* path, SolidStack solids) {
    path->state = solids != 0 ? path->state | PATH_IN_SOLID : path->state & ~PATH_IN_SOLID;
    if (solids != 0) pool->slots[path->slot].solids = solids;
}

#ifdef FULL_SHADING
/// A subsurface random walk leaves through a white, diffuse surface, where light can be sampled.
INLINE void set_subsurface_exit(MaterialValues* values) {
#define SET_DEFAULT(name, kind, x, y, z) values->name = FROM_VALUE_##kind(((float3)(x, y, z)));
    MATERIAL_INPUTS(SET_DEFAULT)
    values->base_color = 1.0f;
    values->specular = 0.0f;
    values->diffuse_transmission = 1.0f;
}

/// Keeps the medium beneath this point, for the case that the path goes in.
INLINE void prepare_subsurface_walk(const Step* step, const Path* path, __global const MaterialRecord* material,
                                    float3 color) {
    const float3 extinction = 1.0f / material->subsurface_radius.xyz;
    step->pool->walk_extinction[path->slot] = (float4)(extinction, 0.0f);
    step->pool->walk_scattering[path->slot] =
        (float4)(extinction * single_scattering_albedo(clamp(color, 0.0f, 1.0f)), 0.0f);
}
#endif

/// Such a path still adds the emission that it hits, but does not scatter again.
INLINE bool is_out_of_bounces(const Step* step, const Path* path) {
#ifdef LIGHT_PASSES
    if (path->state & PATH_CAUGHT && !(path->state & PATH_FROM_CAMERA)) return true;
#endif
    return path_bounces(path->state) > step->frame->max_bounces || exceeds_bounce_limit(step, path);
}

#ifdef LIGHT_PASSES
/// The camera sees a hole in a holdout or a shadow catcher. The film fills a catcher's with its shadow.
INLINE void add_holdout(const Step* step, Path* path, bool catches) {
    const float share = saturate(mean3(path->throughput));
    step->pool->slots[path->slot].radiance.w += share;
    if (!catches) return;
    path->state |= PATH_CAUGHT;
    add_to_layer(step->pool, path->slot, step->frame->aovs.catcher, (float3)(0.0f, 0.0f, share));
}

/// The camera sees the sky or a shadow catcher through glass, where compositing may put a background instead.
INLINE void see_through(const Step* step, Path* path, bool catches) {
    if ((path->state & (PATH_SEES_THROUGH | PATH_BEYOND)) != PATH_SEES_THROUGH) return;
    const float3 share = path->throughput / path->radiance_scale;
    path->state |= PATH_BEYOND;
    add_to_layer(step->pool, path->slot, see_through_layer(step->pool, SEE_THROUGH_SHARE), share);
    if (!catches) return;
    add_to_layer(step->pool, path->slot, see_through_layer(step->pool, SEE_THROUGH_CATCHER),
                 (float3)(0.0f, 0.0f, mean3(share)));
}
#endif

/// Whether light samples are followed through the surface, if it is smooth there.
INLINE bool is_clear_glass(uint material_flags) {
#ifdef CLEAR_GLASS
    return material_flags & (MATERIAL_PASSES_SAMPLES | MATERIAL_NO_SURFACE);
#else
    return false;
#endif
}

/// Light samples go straight through clear glass that shadow rays do not see, and compete with the paths that it bends.
INLINE bool bends_samples(const SurfacePoint* point) { return !(surface_hidden_from(point->surface) & RAY_SHADOW); }

/// Lets the ray go on past the boundary of a solid that is no interface.
INLINE void pass_boundary(const Step* step, Path* path, const SurfacePoint* point, float distance,
                          const Vertex* vertex) {
    const uint flags = point->material->flags;
    if (!(flags & MATERIAL_NO_SURFACE)) {
        // Shadow rays stop at any other surface even where it is no interface, so no light sample competes beyond it.
        if (!is_clear_glass(flags)) path->pdf = 0.0f;
#ifdef CLEAR_GLASS
        if (path->pdf > 0.0f) {
            record_passage(step->scene, step->pool, path, vertex->near_solids, point->position, bends_samples(point));
            path->state |= PATH_BEHIND_GLASS;
        }
#endif
    }
    set_solids(step->pool, path, vertex->far_solids);
    step->pool->resume[path->slot] = distance;
    path->state |= PATH_RESUMED;
}

/// Lets the ray go on through coloured transparency, as the light samples that compete with it do.
INLINE void pass_tint(const Step* step, Path* path, const SurfacePoint* point, float distance, const Vertex* vertex,
                      float3 tint) {
    const float scale = unbent_radiance_scale(step->scene, vertex);
    path->throughput *= tint * scale;
    path->radiance_scale *= scale;
    set_solids(step->pool, path, vertex->far_solids);
#ifdef CLEAR_GLASS
    if (path->pdf > 0.0f) {
        record_passage(step->scene, step->pool, path, vertex->near_solids, point->position, false);
        path->state |= PATH_BEHIND_GLASS;
    }
#endif
    step->pool->resume[path->slot] = distance;
    path->state |= PATH_RESUMED;
}

INLINE HitOutcome process_surface_hit(const Step* step, Path* path, Hit hit, EmissionSum* emission, Vertex* vertex) {
    const Scene* scene = step->scene;
    SurfacePoint point = surface_point(scene, hit);
    widen_footprint(&point.coordinates, point.material, hit.distance, path->pdf);
    __global const MaterialRecord* material = point.material;
    const uint flags = material->flags;
    const bool front = dot(point.geometric_normal, path->direction) < 0.0f;
    const bool leaves_walk = path->state & PATH_WALKING && flags & MATERIAL_SUBSURFACE;
    const float3 tint = surface_tint(material, step->pool->graph_values + step->queued);
    const bool is_tinted = max3(tint) > 0.0f && !leaves_walk;
    Interface interface = find_interface(scene, &point, front, material->solid != NO_SOLID && !leaves_walk, vertex);
    if (!interface.is_real && !is_tinted) {
        pass_boundary(step, path, &point, hit.distance, vertex);
        return PATH_PASSES;
    }

#ifdef LIGHT_PASSES
    if (path->state & PATH_FROM_CAMERA && flags & (MATERIAL_HOLDOUT | MATERIAL_CATCHER)) {
        add_holdout(step, path, !(flags & MATERIAL_HOLDOUT));
        if (flags & MATERIAL_HOLDOUT) return PATH_ENDS;
    }
    if (flags & MATERIAL_CATCHER) see_through(step, path, true);
#endif

    // Light samples cross glass whatever the bounces, so the rays that compete with them must too.
    bool hits_glass = is_clear_glass(flags) && path->pdf > 0.0f;
    const bool last = is_out_of_bounces(step, path) && !hits_glass;
    const bool emits = flags & MATERIAL_UNLIT || (flags & MATERIAL_EMITS && (front || flags & MATERIAL_DOUBLE_SIDED));
    if (last && !emits && !is_tinted) return PATH_ENDS;
    MaterialValues values = material_values(scene, material, &point.coordinates,
                                            step->pool->graph_values + step->queued, step->frame->capacity);
    if (emits)
        add_surface_emission(emission, &point, hit.distance,
                             flags & MATERIAL_UNLIT ? values.base_color : values.emission);
    if (is_tinted) {
        pass_tint(step, path, &point, hit.distance, vertex, tint);
        return PATH_PASSES;
    }
    if (last || flags & MATERIAL_UNLIT) return PATH_ENDS;
    if (hits_glass && is_barely_rough(&values)) {
        hits_glass = path->pdf < BLUR_HIDING_PDF;
        if (hits_glass) values.roughness = 0.0f;
        if (!hits_glass && is_out_of_bounces(step, path)) return PATH_ENDS;
    }

#ifdef FULL_SHADING
    if (leaves_walk) {
        set_subsurface_exit(&values);
        path->state &= ~PATH_WALKING;
    } else if (flags & MATERIAL_SUBSURFACE) {
        prepare_subsurface_walk(step, path, material, values.base_color);
    }
    if (is_dispersive(&interface, &values)) {
        const float u = sample_spectrum(path->sampler);
        disperse(&interface, &values, wavelength_of(u));
        if (!path->is_spectral) path->throughput *= wavelength_color(u);
        path->is_spectral = true;
    }
#endif
    BsdfContext context = bsdf_context(scene, hit, &point, &values, -path->direction, front ? 1.0f : -1.0f);
    prepare_vertex(scene, &point, front, &interface, &values, &context, vertex);
    const float blur = glossy_blur(step->frame, least_pdf(step, path));
    if (blur > 0.0f) {
        // Sheets and panes make no caustics, and light is sampled through them as they are.
        const bool stays_clear = is_clear_glass(flags) && !(interface.is_solid && is_in_lens(scene, point.position));
        bsdf_blur(&vertex->bsdf, blur, stays_clear);
    }
    vertex->is_bounce = !(hits_glass && is_out_of_bounces(step, path));
    vertex->samples_light = vertex->is_bounce && bsdf_is_rough(&vertex->bsdf);
    if (!hits_glass) return PATH_SCATTERS;
#ifdef CLEAR_GLASS
    record_passage(scene, step->pool, path, vertex->near_solids, point.position,
                   interface.is_solid && bends_samples(&point));
#endif
    return PATH_HITS_GLASS;
}

#ifdef FULL_SHADING
INLINE void set_medium_vertex(const Path* path, float distance, float anisotropy, Vertex* vertex) {
    vertex->in_medium = true;
    vertex->anisotropy = anisotropy;
    vertex->position = path->origin + distance * path->direction;
    vertex->normal = 0.0f;
    vertex->ray_offset = 0.0f;
    vertex->bulge = 0.0f;
}

/// Takes over what `gather_volume_light` has found. Call it before the path's throughput crosses the medium.
INLINE void add_volume_emission(EmissionSum* emission) {
    const Step* step = emission->step;
    if (!step->scene->layout->volumes.emits) return;
    const float4 light = step->pool->volume_light[step->queued];
    const Path* path = emission->path;
    if (max3(light.xyz) > 0.0f)
        emission->sum += record_emission(step, path->slot, path->state, emission->bounces, path->throughput * light.xyz,
                                         as_uint(light.w), false, false);
}

/// Takes over what `track_volumes` has found.
INLINE HitOutcome process_collision(const Step* step, Path* path, Hit hit, Vertex* vertex) {
    const float4 collision = step->pool->collision[step->queued];
    path->throughput *= collision.xyz;
    if (hit.instance == COLLISION_PASSES) {
        step->pool->resume[path->slot] = hit.distance;
        path->state |= PATH_RESUMED;
        return PATH_PASSES;
    }
    set_medium_vertex(path, hit.distance, collision.w, vertex);
    vertex->is_bounce = vertex->samples_light = true;
    return is_out_of_bounces(step, path) || !(max3(path->throughput) > 0.0f) ? PATH_ENDS : PATH_SCATTERS;
}
#endif

/// Carries the path through whatever fills the ray. Returns whether it scatters on the way.
INLINE bool cross_medium(const Step* step, Path* path, Hit hit, EmissionSum* emission, Vertex* vertex) {
#ifndef LAMP_SHAPES
    if (!(path->state & PATH_IN_SOLID)) return false;
#endif
    const float begin = path->state & PATH_RESUMED ? step->pool->resume[path->slot] : 0.0f;
    Medium medium = medium_along(step->scene, vertex->near_solids, path->origin, path->direction, begin, hit.distance);
#ifdef FULL_SHADING
    const bool walking = path->state & PATH_WALKING;
    if (walking) {
        const Medium beneath = {step->pool->walk_extinction[path->slot].xyz,
                                step->pool->walk_scattering[path->slot].xyz,
                                0.0f,
                                begin,
                                fmin(hit.distance, FLT_MAX),
                                true};
        medium = beneath;
    }
#endif
#ifdef LAMP_SHAPES
    EmissionSum lamps = begin_emission_sum(step, path, &medium, begin);
    add_lamp_emission(&lamps, hit.distance);
    emission->sum += lamps.sum;
#endif

#ifndef FULL_SHADING
    if (path->state & PATH_IN_SOLID) path->throughput *= transmittance(&medium, hit.distance);
    return false;
#else
    vertex->in_medium = false;
    if (medium.begin == medium.end) return false;
    const float distance =
        sample_free_flight(&medium, sample_set(path->sampler, light_set(path->state)).w, &path->throughput);
    if (distance == INFINITY) return false;

    set_medium_vertex(path, distance, medium.anisotropy, vertex);
    // Milk needs hundreds of events to look white, so those behind a surface are free.
    vertex->is_bounce = !medium.enclosed;
    vertex->samples_light = !walking;
    return true;
#endif
}

INLINE HitOutcome process_hit(const Step* step, Path* path, Vertex* vertex) {
    const Hit hit = load_hit(step->pool, step->queued);
    vertex->near_solids = vertex->far_solids = path->state & PATH_IN_SOLID ? step->pool->slots[path->slot].solids : 0;

    EmissionSum emission = begin_emission_sum(step, path, 0, 0.0f);
    const uint state = path->state;
    float transparency = 0.0f;
    HitOutcome outcome = PATH_ENDS;
#ifdef FULL_SHADING
    add_volume_emission(&emission);
#endif
    const bool scatters = cross_medium(step, path, hit, &emission, vertex);
    if (scatters) {
        if (!is_out_of_bounces(step, path)) outcome = PATH_SCATTERS;
#ifdef FULL_SHADING
    } else if (is_collision(hit)) {
        outcome = process_collision(step, path, hit, vertex);
#endif
    } else if (hit.leaf != NO_INDEX) {
        outcome = process_surface_hit(step, path, hit, &emission, vertex);
    } else if (path->state & PATH_FROM_CAMERA && step->frame->transparent) {
        transparency = saturate(mean3(path->throughput));
    } else {
#ifdef LIGHT_PASSES
        see_through(step, path, false);
#endif
        add_sky_emission(&emission);
    }
#ifdef LIGHT_PASSES
    // Smoke casts a shadow, and the fog does not.
    const bool in_fog = scatters && vertex->near_solids == 0;
    const bool is_first_end =
        !(state & PATH_BEHIND_GLASS) && (outcome != PATH_PASSES || path->state & PATH_BEHIND_GLASS);
    if (path->state & PATH_TALLIED && is_first_end && !in_fog) {
        Path tallied = *path;
        tallied.state = state;
        tally_sky(step, &tallied, hit.leaf == NO_INDEX && !in_medium(vertex));
    }
#endif
    const float4 gathered = (float4)(emission.sum, transparency);
    if (gathered.x + gathered.y + gathered.z + gathered.w != 0.0f) step->pool->slots[path->slot].radiance += gathered;
    return outcome;
}
