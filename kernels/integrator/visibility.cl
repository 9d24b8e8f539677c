// What a vertex does where some things are hidden from some rays, or graphs ask for a ray's kind.
//
// A direction is sampled from all lobes together. The ray then takes the part of one of them, chosen in proportion to
// its value, so that each lobe gets just the light that its kind of ray sees. A light sample drops the lobes that do
// not see the light. Both keep the pdf of all lobes for their MIS weights.
#pragma once

#include "integrator/ray_kind.cl"
#include "integrator/step.cl"
#include "integrator/vertex.cl"
#include "light/types.cl"

/// Stored with the kind of a ray beneath a surface with subsurface scattering.
#define RAY_WALKS (RAY_KINDS + 1)

/// No such scene is shaded by the plain program.
INLINE bool reads_ray_kinds(const Scene* scene) {
#ifdef LAMP_SHAPES
    return scene->layout->materials.reads_ray_kinds;
#else
    return false;
#endif
}

/// Whether a random walk comes out at the path's vertex. Its BSDF transmits there, but stands for diffuse reflection.
INLINE bool ends_walk(const Step* step, const Path* path) {
#ifdef FULL_SHADING
    return !(path->state & (PATH_FROM_CAMERA | PATH_WALKING)) && step->pool->ray_kind[path->slot] & RAY_WALKS;
#else
    return false;
#endif
}

/// The `hidden_from` of a sample, for the lobes as this vertex has them.
INLINE uint hidden_from_vertex(const Step* step, const Path* path, const Vertex* vertex, const LightSample* sample) {
    uint hidden = sample->hidden_from;
    // An emitter that casts no shadow is still shadowed by others.
    if (sample->triangle != NO_INDEX)
        hidden = surface_hidden_from(surface_at(step->scene, sample->instance & ~EMITTER_SWAPPED)) & ~RAY_SHADOW;
    if (in_medium(vertex)) return hidden & ~RAY_DIFFUSE;
    if (!ends_walk(step, path)) return hidden;
    return hidden & RAY_DIFFUSE ? hidden | RAY_TRANSMISSION : hidden & ~RAY_TRANSMISSION;
}

/// Of the lobes for the direction of a light sample, those that see its light.
INLINE BsdfValue lit_lobes(const Scene* scene, BsdfValue value, uint hidden_from) {
    if (!reads_ray_kinds(scene)) return value;
    if (hidden_from & RAY_DIFFUSE) value.diffuse = 0.0f;
    if (hidden_from & RAY_GLOSSY) value.specular = 0.0f;
    if (hidden_from & RAY_TRANSMISSION) value.transmission = 0.0f;
    return value;
}

/// The kind of the ray that leaves a vertex along `sample`. Unless that is a delta, `value` is the BSDF's there, and
/// becomes that of the chosen lobe over its chance.
INLINE uint choose_ray_kind(const Step* step, const Path* path, const Vertex* vertex, const BsdfSample* sample,
                            BsdfValue* value) {
    if (path->state & PATH_WALKING || sample->flags & BSDF_SUBSURFACE) return RAY_WALKS;
    if (in_medium(vertex)) return 0;
    if (ends_walk(step, path)) return RAY_DIFFUSE | RAY_REFLECTION;
    const uint side = sample->flags & BSDF_TRANSMITTED ? RAY_TRANSMISSION : RAY_REFLECTION;
    if (sample->flags & BSDF_DELTA) return side | RAY_GLOSSY | RAY_SINGULAR;

    const float u = word_to_unit(hash_word(~sample_key(path->sampler, scatter_set(path->state))));
    if (side == RAY_TRANSMISSION) {
        // The value does not tell these two apart, and visibility does not either. Their pdfs choose.
        float diffuse_pdf = 0.0f;
#ifdef FULL_SHADING
        diffuse_pdf =
            vertex->bsdf.probability.diffuse_transmission * fabs(dot(sample->wi, vertex->bsdf.basis.z)) * INV_PI;
#endif
        return side | (u * value->pdf < diffuse_pdf ? RAY_DIFFUSE : RAY_GLOSSY);
    }
    const float diffuse = mean3(value->diffuse), glossy = mean3(value->specular);
    const bool is_diffuse = u * (diffuse + glossy) < diffuse || !(glossy > 0.0f);
    if (diffuse > 0.0f && glossy > 0.0f) {
        const float gain = (diffuse + glossy) / (is_diffuse ? diffuse : glossy);
        value->diffuse *= is_diffuse ? gain : 0.0f;
        value->specular *= is_diffuse ? 0.0f : gain;
    }
    return side | (is_diffuse ? RAY_DIFFUSE : RAY_GLOSSY);
}

/// A ray would never find its way out of a solid that it does not see, so it is outside from the start. This removes
/// such solids, and `own` with them. Returns what crossing their surfaces would have done to radiance.
INLINE float leave_hidden_solids(const Scene* scene, SolidStack* solids, uint kind, uint own) {
    const SolidStack before = *solids;
    const uint table = scene->layout->geometry.hidden_solids;
    if (before == 0 || table == NO_INDEX) return 1.0f;
#pragma unroll 1
    for (SolidStack rest = before; rest != 0; rest >>= 16) {
        const uint solid = rest & MAX_SOLIDS;
        if (solid == own || is_hidden_from(ARENA(uint, scene->objects, table)[solid], kind))
            *solids = without_solid(*solids, solid);
    }
    if (*solids == before) return 1.0f;
    return sqr(radiance_ior(scene, before) / radiance_ior(scene, *solids));
}

/// The solid that the vertex's own surface bounds, if this kind of ray does not see it. Other objects of the same
/// material may be seen, so the solid alone does not tell.
INLINE uint own_hidden_solid(const Step* step, const Vertex* vertex, uint kind) {
    if (in_medium(vertex) || step->scene->layout->geometry.hidden_solids == NO_INDEX) return NO_SOLID;
    const Hit hit = load_hit(step->pool, step->queued);
    __global const Surface* surface = surface_of(step->scene, hit.instance, pair_of(step->scene, hit.leaf)->part);
    return is_hidden_from(surface_hidden_from(surface), kind) ? material_of(step->scene, surface)->solid : NO_SOLID;
}
