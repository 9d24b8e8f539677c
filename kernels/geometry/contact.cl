// Chooses among faces that lie flush with each other, where rounding alone decides which is the nearest.
//
// Traversal finds the nearest hit, and a few rivals just behind it. Those that lie in its plane form a contact, which
// the ray meets as one surface. Faces that meet at an angle never do, so edges stay watertight.
#pragma once

#include "geometry/surface_point.cl"
#include "medium/solids.cl"

// The kind of a hit is a set of these. Traversal keeps the nearest rival of each kind.
#define HIT_FRONT 1u
#define HIT_PASSABLE 2u
#define HIT_KINDS 4u

/// The place of the nearest hit among its rivals, in an array of HIT_KINDS + 1.
#define NEAREST_HIT HIT_KINDS

/// What `resolve_contact` knows of one face.
typedef struct {
    float3 position, normal;
    float ray_offset, modelling_error, rounding;
    bool front;
    uint solid;
    long precedence;
} FlushFace;

/// Of the faces in a contact, the ray meets the one for which this is highest.
///
/// A table hides the glass that stands on it from both sides, so ordinary surfaces come first. A solid comes before a
/// clear sheet, since a path must not enter it unawares. Among equals, the face that looks at the ray wins.
INLINE long precedence(const Scene* scene, const SurfacePoint* point, bool front) {
    __global const MaterialRecord* material = point->material;
    long layer = 3, priority = 0;
    if (material->solid != NO_SOLID) {
        layer = material->flags & MATERIAL_NO_SURFACE ? 0 : 2;
        priority = solid_at(scene, material->solid)->priority;
    } else if (material->flags & MATERIAL_CLEAR && !(point->surface->flags & SURFACE_BACKED)) {
        layer = 1;
    }
    return (layer << 50) + priority * (1l << 17) + ((long)front << 16) + material->solid;
}

INLINE FlushFace flush_face(const Scene* scene, Hit hit, float3 direction) {
    const SurfacePoint point = flat_point(scene, hit);
    const bool front = dot(point.geometric_normal, direction) < 0.0f;
    const FlushFace face = {point.position,        point.geometric_normal,          point.ray_offset,
                            point.modelling_error, point.surface->rounding,         front,
                            point.material->solid, precedence(scene, &point, front)};
    return face;
}

/// The widest gap between two parallel faces that are flush.
INLINE float flush_tolerance(const FlushFace* nearer, const FlushFace* farther) {
    const float ray_offset = 1.5f * fmax(nearer->ray_offset, farther->ray_offset);
    // Solids that overlap, and their thin walls, need no help once a ray can start between the faces.
    const bool are_sheets = nearer->solid == NO_SOLID && farther->solid == NO_SOLID;
    if (nearer->front == farther->front || (nearer->front && !are_sheets)) return ray_offset;
    return ray_offset + fmin(nearer->modelling_error, farther->modelling_error) + nearer->rounding + farther->rounding;
}

/// The hit that a ray takes. `hits` holds the nearest one, and a rival for each bit of `rivals`.
INLINE Hit resolve_contact(const Scene* scene, float3 direction, const Hit* hits, uint rivals) {
    FlushFace nearest, winner;
    uint chosen = NEAREST_HIT, members = 0;
    // The solid of each member, with CONTACT_SAME_SIDE for those that the ray enters.
    uint crossings[HIT_KINDS + 1];
    float gap = 0.0f, ray_offset = 0.0f, farthest = 0.0f;
#pragma unroll 1
    for (int i = NEAREST_HIT; i >= 0; --i) {
        if (i != NEAREST_HIT && !(rivals >> i & 1)) continue;
        const FlushFace face = flush_face(scene, hits[i], direction);
        if (i == NEAREST_HIT) nearest = winner = face;
        const float apart = fabs(dot(nearest.normal, face.position - nearest.position));
        if (fabs(dot(nearest.normal, face.normal)) < FLUSH_COSINE || apart > flush_tolerance(&nearest, &face)) continue;

        members |= 1u << i;
        crossings[i] = face.solid | (face.front ? CONTACT_SAME_SIDE : 0);
        gap = fmax(gap, apart);
        ray_offset = fmax(ray_offset, face.ray_offset);
        farthest = fmax(farthest, hits[i].distance);
        if (face.precedence > winner.precedence) winner = face, chosen = i;
    }
    if (popcount(members) < 2) return hits[NEAREST_HIT];

    uint twin = NO_SOLID;
#pragma unroll 1
    for (uint i = 0; i <= NEAREST_HIT; ++i) {
        if (members >> i & 1 && (crossings[i] & MAX_SOLIDS) != NO_SOLID && crossings[i] != crossings[chosen])
            twin = crossings[i] ^ (winner.front ? 0 : CONTACT_SAME_SIDE);
    }
    Hit hit = hits[chosen];
    hit.contact = make_contact(gap + (ray_offset - winner.ray_offset), twin);
    // A ray that goes on past a solid's boundary has crossed the whole contact.
    if (winner.solid != NO_SOLID) hit.distance = farthest;
    return hit;
}
