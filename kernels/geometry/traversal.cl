// Walks the two-level BVH. A ray's result depends neither on its neighbours nor on the shape of the tree.
#pragma once

#include "geometry/candidates.cl"
#include "geometry/triangle.cl"
#include "material/binding.cl"
#include "sampling/hash.cl"

typedef struct {
    float3 origin, direction;
    /// Hits count where near < distance < far.
    float near, far;
    /// Decides, with a triangle's identity, whether the ray meets it where it is partly transparent.
    uint key;
} Ray;

/// A box is entered even when it seems this much beyond the nearest hit. With a few ulp only, rounding lets two trees
/// disagree over coplanar faces.
#define BOX_SLACK 1.0001f
/// The boundary of a medium is met this much late, so that whatever lies flush with it is met first. Entering is later
/// still than leaving, so that a ray crosses both where two media touch.
#define LEAVING_DELAY (1.0f + 0x1p-16f)
#define ENTERING_DELAY (1.0f + 0x1p-15f)
/// Faces that are flush with a hit are looked for this much beyond it, and by the triangle's own reach.
#define FLUSH_SLACK (1.0f + 0x1p-13f)

#define BVH_LEAVE_INSTANCE 0xfffffffeu
#define STACK_DEPTH (BVH_TOP_DEPTH + BVH_MESH_DEPTH + 4)

/// A ray in the space of the instance that it is in.
typedef struct {
    float3 inverse, offset; ///< it reaches the plane p at p * inverse + offset
    ShearedRay sheared;
} LocalRay;

INLINE LocalRay local_ray(float3 origin, float3 direction) {
    const float3 inverse = approx_recip(copysign(fmax(fabs(direction), 1e-18f * max3(fabs(direction))), direction));
    const LocalRay ray = {inverse, -origin * inverse, shear_ray(origin, direction)};
    return ray;
}

// For values that are never NaN. A CPU takes three instructions for fmin, to keep its promise about those.
#ifdef __x86_64__
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#else
#define LESSER fmin
#define GREATER fmax
#endif

/// Where the ray enters each of a node's boxes, or INFINITY.
INLINE float2 enter_boxes(const BvhNode* node, const LocalRay* ray, float far) {
    const float4 x = approx_mad(node->x, ray->inverse.x, ray->offset.x);
    const float4 y = approx_mad(node->y, ray->inverse.y, ray->offset.y);
    const float4 z = approx_mad(node->z, ray->inverse.z, ray->offset.z);
    // Only the first and third component of each vector count; the others come free on a CPU, and a GPU drops them.
    const float4 enter =
        GREATER(GREATER(LESSER(x, x.yxwz), LESSER(y, y.yxwz)), GREATER(LESSER(z, z.yxwz), (float4)(0.0f)));
    const float4 leave =
        LESSER(LESSER(GREATER(x, x.yxwz), GREATER(y, y.yxwz)), LESSER(GREATER(z, z.yxwz), (float4)(far)));
    return (enter <= leave * BOX_SLACK ? enter : (float4)(INFINITY)).xz;
}

/// Applies the material to a hit on a TRIANGLE_FILTERED triangle. Returns whether the ray meets it.
INLINE bool filter_hit(const Scene* scene, const LeafTriangle* triangle, uint instance, uint key, TriangleHit* hit) {
    __global const Surface* surface = surface_of(scene, instance, as_uint(triangle->c.w));
    __global const MaterialRecord* material = material_of(scene, surface);
    if (material->flags & MATERIAL_NO_SURFACE) {
        hit->distance *= hit->front ? ENTERING_DELAY : LEAVING_DELAY;
        return true;
    }
    // Its twin decides whether the ray gets through.
    if (!hit->front && surface->flags & SURFACE_BACKED) return false;
    const uint index = as_uint(triangle->a.w);
    const Coordinates at = coordinates_at(scene, surface, index, hit->weights);
    // Spatial splits visit a triangle more than once, and it must answer the same each time.
    return word_to_unit(hash_with(hash_with(key, instance), index)) < coverage(scene, material, &at);
}

/// A ray on its way through the tree. What needs memory lies apart from it: its stack, and the hits so far, for which
/// there are not enough registers.
typedef struct {
    Ray ray;
    LocalRay here;
    /// Of the nearest hit. Hits beyond `limit` cannot be flush with it.
    float distance, limit;
    uint instance;
    /// What to visit next; BVH_NOTHING once the hit is final.
    uint next;
    uint top;
} Walk;

INLINE Walk begin_walk(const Scene* scene, Ray ray, uint* stack) {
    const Walk walk = {
        ray, local_ray(ray.origin, ray.direction), INFINITY, ray.far, WORLD_INSTANCE, scene->layout->geometry.root, 0};
    stack[0] = BVH_NOTHING;
    return walk;
}

INLINE bool at_node(const Walk* walk) { return walk->next < BVH_LEAF; }
INLINE bool at_triangle(const Walk* walk) { return walk->next >= BVH_LEAF && walk->next < BVH_INSTANCE; }
INLINE bool at_instance(const Walk* walk) { return walk->next >= BVH_INSTANCE && walk->next != BVH_NOTHING; }

INLINE void visit_node(const Scene* scene, Walk* walk, uint* stack, bool any_hit) {
    const BvhNode node = *ARENA(BvhNode, scene->geometry, walk->next);
    const float2 enter = enter_boxes(&node, &walk->here, walk->limit);
    // A shadow ray takes the farther box first: the nearer one tends to hold its own surface, which does not block it.
    const bool swap = any_hit && GREATER(enter.x, enter.y) < INFINITY ? enter.y > enter.x : enter.y < enter.x;
    walk->next = swap ? node.children.y : node.children.x;
    if (GREATER(enter.x, enter.y) < INFINITY) stack[++walk->top] = swap ? node.children.x : node.children.y;
    if (LESSER(enter.x, enter.y) == INFINITY) walk->next = stack[walk->top--];
}

/// How far along the ray a face may lie and still be flush with a hit. It is generous, for rays that graze.
INLINE float flush_limit(const Scene* scene, const Walk* walk, float distance, uint flags) {
    __constant GeometryLayout* layout = &scene->layout->geometry;
    // Small glass may stand on a floor whose rounding errors are far larger than its own.
    const float extra = flags & TRIANGLE_PASSABLE ? layout->solid_reach : layout->sheet_reach;
    return approx_mad(as_float(flags), fabs(walk->here.sheared.shear.z), approx_mad(distance, FLUSH_SLACK, extra));
}

/// With `any_hit`, the first hit ends the walk.
INLINE void visit_triangle(const Scene* scene, Walk* walk, uint* stack, Candidates* candidates, bool any_hit) {
    const uint leaf = walk->next & BVH_PAYLOAD;
    const LeafTriangle triangle = *ARENA(LeafTriangle, scene->geometry, leaf);
    const uint flags = as_uint(triangle.b.w);
    walk->next = flags & TRIANGLE_LAST ? stack[walk->top--] : walk->next + sizeof(LeafTriangle) / sizeof(uint4);

    TriangleHit found;
    if (!intersect_triangle(walk->here.sheared, triangle.a.xyz, triangle.b.xyz, triangle.c.xyz, &found)) return;
    if (!(found.distance > 0.0f && found.distance <= walk->limit)) return;
    if (flags & TRIANGLE_FILTERED && !filter_hit(scene, &triangle, walk->instance, walk->ray.key, &found)) return;
    if (found.distance <= walk->ray.near || found.distance >= walk->ray.far) return;

    const uint kind = (found.front ? HIT_FRONT : 0) | (flags & TRIANGLE_PASSABLE ? HIT_PASSABLE : 0);
    const Candidate candidate = {found.distance, found.weights.x, found.weights.y, leaf | kind << KIND_SHIFT,
                                 walk->instance};
    walk->limit = LESSER(walk->limit, flush_limit(scene, walk, found.distance, flags));
    if (any_hit || walk->distance >= walk->limit) {
        candidates->hits[NEAREST_HIT] = candidate;
        candidates->rivals = 0;
    } else {
        add_candidate(scene, candidates, candidate);
    }
    walk->distance = LESSER(walk->distance, found.distance);
    if (any_hit) walk->next = BVH_NOTHING;
}

/// Enters or leaves an instance.
INLINE void visit_instance(const Scene* scene, Walk* walk, uint* stack) {
    float3 origin = walk->ray.origin, direction = walk->ray.direction;
    if (walk->next == BVH_LEAVE_INSTANCE) {
        walk->instance = WORLD_INSTANCE;
        walk->next = stack[walk->top--];
    } else {
        walk->instance = walk->next & BVH_PAYLOAD;
        const Affine to_object = world_to_instance(scene, walk->instance);
        origin = transform_point(to_object, origin);
        direction = transform_vector(to_object, direction);
        stack[++walk->top] = BVH_LEAVE_INSTANCE;
        walk->next = instance_at(scene, walk->instance)->root;
    }
    walk->here = local_ray(origin, direction);
}

/// The nearest hit, or the face that stands for a contact there; or, with `any_hit`, whichever hit is found first.
INLINE Hit trace(const Scene* scene, Ray ray, bool any_hit) {
    uint stack[STACK_DEPTH];
    Candidates candidates;
    Walk walk = begin_walk(scene, ray, stack);
    while (walk.next != BVH_NOTHING) {
        while (at_node(&walk)) visit_node(scene, &walk, stack, any_hit);
        while (at_triangle(&walk)) visit_triangle(scene, &walk, stack, &candidates, any_hit);
        if (at_instance(&walk)) visit_instance(scene, &walk, stack);
    }
    const Hit miss = {ray.far, (float2)(0.0f), NO_INDEX, WORLD_INSTANCE, 0};
    if (walk.distance == INFINITY) return miss;
    return any_hit ? hit_of(candidates.hits + NEAREST_HIT) : choose_hit(scene, &candidates, walk.limit, ray.direction);
}
