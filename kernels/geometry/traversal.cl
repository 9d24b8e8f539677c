// Walks the two-level BVH. A ray's result depends neither on its neighbours nor on the shape of the tree.
#pragma once

#include "geometry/candidates.cl"
#include "geometry/node.cl"
#include "geometry/triangle.cl"
#include "geometry/visibility.cl"
#include "material/binding.cl"
#include "sampling/hash.cl"

typedef struct {
    float3 origin, direction;
    /// Hits count where near < distance < far.
    float near, far;
    /// From `ray_key`. Its lowest bits are the ray's kind. The others decide, with a triangle's identity, whether the
    /// ray meets it where it is partly transparent.
    uint key;
} Ray;

/// The boundary of a medium is met this much late, so that whatever lies flush with it is met first. Entering is later
/// still than leaving, so that a ray crosses both where two media touch.
#define LEAVING_DELAY (1.0f + 0x1p-16f)
#define ENTERING_DELAY (1.0f + 0x1p-15f)
/// Faces that are flush with a hit are looked for this much beyond it, and by the triangle's own reach.
#define FLUSH_SLACK (1.0f + 0x1p-13f)

#define BVH_LEAVE_INSTANCE 0xfffffffeu
#define STACK_DEPTH (BVH_TOP_STACK + BVH_MESH_STACK + 4)

/// A ray in the space of the instance that it is in.
typedef struct {
    ShearedRay sheared;
    /// Of its direction, with the axes of `sheared`.
    float3 inverse;
#ifdef CURVES
    /// With the instance's own axes.
    float3 origin, direction;
#endif
} LocalRay;

INLINE LocalRay local_ray(float3 origin, float3 direction) {
    const ShearedRay sheared = shear_ray(origin, direction);
    const float3 d = rotate_to_z(direction, sheared.axis);
    const float2 across = copysign(fmax(fabs(d.xy), 1e-15f * fabs(d.z)), d.xy);
    LocalRay ray = {sheared, (float3)(approx_recip(across), sheared.shear.z)};
#ifdef CURVES
    ray.origin = origin, ray.direction = direction;
#endif
    return ray;
}

// For values that are never NaN. A CPU takes three instructions for fmin, to keep its promise about those.
#ifdef __x86_64__
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#else
#define LESSER fmin
#endif

/// Applies the object's visibility and the material to a hit on a PAIR_FILTERED triangle. Returns whether the ray,
/// which is in world space, meets it. `leaf` names the triangle as a Hit does, and `triangle` is its number.
INLINE bool filter_hit(const Scene* scene, const Ray* ray, uint instance, uint part, uint leaf, uint triangle,
                       TriangleHit* hit) {
    __global const Surface* surface = surface_of(scene, instance, part);
    const uint kind = ray->key & RAY_KINDS;
    if (is_hidden_from(surface_hidden_from(surface), kind)) return false;
    __global const MaterialRecord* material = material_of(scene, surface);
    if (material->flags & MATERIAL_NO_SURFACE) {
        hit->distance *= hit->front ? ENTERING_DELAY : LEAVING_DELAY;
        return true;
    }
    if (!(material->flags & (MATERIAL_MASK | MATERIAL_BLEND))) return true;
    // Its twin decides whether the ray gets through.
    if (!hit->front && surface->flags & SURFACE_BACKED) return false;
    const Coordinates at =
        coordinates_at(scene, surface, triangle, attribute_weights(scene, surface, leaf, hit->weights));
    // Spatial splits visit a triangle more than once, and it must answer the same each time. So it must for a beam that
    // follows a path's way through glass, which is a ray of another kind.
    const uint chance = hash_with(hash_with(ray->key & ~RAY_KINDS, instance), triangle);
    float opacity = opacity_at(scene, material, &at);
#ifdef OPACITY_GRAPHS
    if (material->opacity_graph != NO_INDEX) {
        const Scene copy = COPY_OF_SCENE;
        const Hit found = {hit->distance, hit->weights, leaf, instance, 0};
        opacity = graph_opacity(&copy, &found, ray->direction, kind);
    }
#endif
    return word_to_unit(chance) < coverage(material, opacity, &at);
}

/// A ray on its way through the tree. What needs memory lies apart from it: its stack, and the hits so far, for which
/// there are not enough registers.
typedef struct {
    Ray ray;
    LocalRay here;
    /// Of the nearest hit. Hits beyond `limit` cannot be flush with it.
    float distance, limit;
    uint instance;
    /// Of the buffer that it last read, for the axes of `here`.
    BlockReader reader;
    /// What to visit next; BVH_NOTHING once the hit is final.
    uint next;
    /// The last entry on its stack.
    uint* top;
    /// `next` is a pair with both triangles in the ray's way, and the first has been dealt with. Or it is a round leaf,
    /// and the ray's way out of it is left.
    bool at_second;
} Walk;

INLINE void push(Walk* walk, uint reference) { *++walk->top = reference; }
INLINE uint pop(Walk* walk) { return *walk->top--; }

// Whether `next` is a node or a pair, and in the reader's buffer. One comparison tells both, so a scene in one buffer
// pays nothing for the others.
INLINE bool at_node(const Scene* scene, const Walk* walk) { return can_read(scene, &walk->reader, walk->next); }
INLINE bool at_pair(const Scene* scene, const Walk* walk) {
    return can_read(scene, &walk->reader, walk->next - BVH_LEAF);
}

INLINE void visit_node(Walk* walk, bool any_hit) {
    Block node = read_block(&walk->reader, walk->next);
    float3 origin = walk->here.sheared.origin, inverse = walk->here.inverse;
#ifdef CURVES
    if (node.x.y & ORIENTED_NODE) {
        const float2 x = orient_axis(&node.x, walk->here.origin, walk->here.direction);
        const float2 y = orient_axis(&node.y, walk->here.origin, walk->here.direction);
        const float2 z = orient_axis(&node.z, walk->here.origin, walk->here.direction);
        origin = (float3)(x.s0, y.s0, z.s0), inverse = (float3)(x.s1, y.s1, z.s1);
    }
#endif
    const float4 enter = enter_boxes(&node, origin, inverse, walk->limit);
    Child a = {node.rest.x, enter.x}, b = {node.rest.y, enter.y}, c = {node.rest.z, enter.z},
          d = {node.rest.w, enter.w};
    if (any_hit) {
        // Children are stored by falling size, and a shadow ray takes the smallest first.
        const bool in_a = is_entered(a), in_b = is_entered(b), in_c = is_entered(c), in_d = is_entered(d);
        if (in_a && (in_b | in_c | in_d)) push(walk, a.reference);
        if (in_b && (in_c | in_d)) push(walk, b.reference);
        if (in_c && in_d) push(walk, c.reference);
        walk->next = in_d ? d.reference : in_c ? c.reference : in_b ? b.reference : a.reference;
        if (!(in_a | in_b | in_c | in_d)) walk->next = pop(walk);
        return;
    }
    // The nearest comes first. Sorting the others too costs more than it saves.
    put_nearer_first(&a, &b);
    put_nearer_first(&c, &d);
    put_nearer_first(&a, &c);
    if (is_entered(d)) push(walk, d.reference);
    if (is_entered(b)) push(walk, b.reference);
    if (is_entered(c)) push(walk, c.reference);
    walk->next = is_entered(a) ? a.reference : pop(walk);
}

/// How many lanes of the warp are running this code; 1 where that cannot be known. It affects only the speed.
INLINE uint active_lanes(void) {
    uint mask = 1;
#ifdef ANGARA_NVIDIA
    __asm__ volatile("activemask.b32 %0;" : "=r"(mask));
#endif
    return popcount(mask);
}

/// Visits nodes until it meets something else, or half the lanes have and would have to wait.
INLINE void descend(const Scene* scene, Walk* walk, bool any_hit) {
    const uint enough = active_lanes() / 2;
    if (!at_node(scene, walk)) return;
    do {
        visit_node(walk, any_hit);
    } while (at_node(scene, walk) && active_lanes() >= enough);
}

/// How far along the ray a face may lie and still be flush with a hit. It is generous, for rays that graze.
INLINE float flush_limit(const Scene* scene, const Walk* walk, float distance, uint flags) {
    __constant GeometryLayout* layout = &scene->layout->geometry;
    // Small glass may stand on a floor whose rounding errors are far larger than its own.
    const float extra = flags & PAIR_PASSABLE ? layout->solid_reach : layout->sheet_reach;
    return approx_mad(as_float(flags), fabs(walk->here.sheared.shear.z), approx_mad(distance, FLUSH_SLACK, extra));
}

/// Tests one triangle of a pair, which may be its `second`, and moves on. Returns whether the ray's line meets it.
INLINE bool meet_triangle(const Scene* scene, Walk* walk, Block pair, bool* second, TriangleHit* found) {
    const uint flags = pair.rest.w;
#ifdef MOTION_BLUR
    if (flags & PAIR_SPECIAL) follow_keys(scene, walk->next - BVH_LEAF, walk->here.sheared.axis, &pair);
#endif
    const ShearedPair sheared = shear_pair(walk->here.sheared, &pair);
    const bool in_first = !walk->at_second & is_inside(sheared.first);
    const bool in_second = (pair.rest.y != NO_INDEX) & is_inside(sheared.second);
    walk->at_second = in_first && in_second;
    if (!walk->at_second) walk->next = flags & PAIR_LAST ? pop(walk) : walk->next + 1;
    if (!in_first && !in_second) return false;
    *second = !in_first;
    return intersect_triangle(walk->here.sheared, &sheared, flags, !in_first, found);
}

#ifdef CURVES
/// The same for a RoundLeaf. Only where paths may pass into it does its inside count.
INLINE bool meet_round(const Scene* scene, Walk* walk, Block leaf, TriangleHit* found) {
    const uint block = walk->next - BVH_LEAF, flags = leaf.rest.w, axis = walk->here.sheared.axis;
    // The reader has rotated its words.
    const uint4 start = axis == 0 ? leaf.z : axis == 1 ? leaf.y : leaf.x;
    const uint4 end = axis == 0 ? leaf.x : axis == 1 ? leaf.z : leaf.y;
    const Capsule capsule = capsule_at(scene, block, flags, as_float4(start), as_float4(end));
    const AxialRay ray = axial_ray(&capsule, walk->here.origin, walk->here.direction);
    const bool is_near = may_meet(&capsule, &ray);
    found->front = !walk->at_second;
    walk->at_second = is_near && found->front && flags & PAIR_PASSABLE;
    if (!walk->at_second) walk->next = pop(walk);
    return is_near && intersect_round(&capsule, &ray, round_leaf(scene, 2 * block), flags, found->front ? -1.0f : 1.0f,
                                      &found->distance, &found->weights);
}
#endif

/// With `any_hit`, the first hit ends the walk.
INLINE void visit_pair(const Scene* scene, Walk* walk, Candidates* candidates, bool any_hit) {
    const uint block = walk->next - BVH_LEAF;
    const Block pair = read_block(&walk->reader, block);
    const uint flags = pair.rest.w;
    TriangleHit found;
    bool second = false;
#ifdef CURVES
    const bool is_met = is_round_leaf(flags) ? meet_round(scene, walk, pair, &found)
                                             : meet_triangle(scene, walk, pair, &second, &found);
#else
    const bool is_met = meet_triangle(scene, walk, pair, &second, &found);
#endif
    if (!is_met) return;
    if (!(found.distance > 0.0f && found.distance <= walk->limit)) return;
    const uint triangle = second ? pair.rest.y : pair.rest.x, leaf = 2 * block + second;
    if (flags & PAIR_FILTERED && !filter_hit(scene, &walk->ray, walk->instance, pair.rest.z, leaf, triangle, &found))
        return;
    if (found.distance <= walk->ray.near || found.distance >= walk->ray.far) return;

    const uint kind = (found.front ? HIT_FRONT : 0) | (flags & PAIR_PASSABLE ? HIT_PASSABLE : 0);
    const Candidate candidate = {found.distance, found.weights.x, found.weights.y, leaf,
                                 walk->instance | kind << KIND_SHIFT};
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
INLINE void visit_instance(const Scene* scene, Walk* walk) {
    float3 origin = walk->ray.origin, direction = walk->ray.direction;
    if (walk->next == BVH_LEAVE_INSTANCE) {
        walk->instance = WORLD_INSTANCE;
        walk->next = pop(walk);
    } else {
        walk->instance = walk->next - BVH_INSTANCE;
        const Affine to_object = world_to_instance(scene, walk->instance);
        origin = transform_point(to_object, origin);
        direction = transform_vector(to_object, direction);
        push(walk, BVH_LEAVE_INSTANCE);
        walk->next = instance_at(scene, walk->instance)->root;
    }
    walk->here = local_ray(origin, direction);
}

/// Turns the reader to the buffer that holds `next`, and to the ray's axes.
INLINE void aim_reader(const Scene* scene, Walk* walk) {
    walk->reader = block_reader(buffer_with(scene, walk->next & ~BVH_LEAF), walk->here.sheared.axis);
}

/// The nearest hit, or the face that stands for a contact there; or, with `any_hit`, whichever hit is found first.
INLINE Hit trace(const Scene* scene, Ray ray, bool any_hit) {
    uint stack[STACK_DEPTH];
    stack[0] = BVH_NOTHING;
    Candidates candidates;
    Walk walk = {.ray = ray,
                 .here = local_ray(ray.origin, ray.direction),
                 .distance = INFINITY,
                 .limit = ray.far,
                 .instance = WORLD_INSTANCE,
                 .next = scene->layout->geometry.root,
                 .top = stack};
    aim_reader(scene, &walk);
    while (walk.next != BVH_NOTHING) {
        descend(scene, &walk, any_hit);
        if (at_pair(scene, &walk)) visit_pair(scene, &walk, &candidates, any_hit);
        if (at_node(scene, &walk) || at_pair(scene, &walk) || walk.next == BVH_NOTHING) continue;
        if (walk.next >= BVH_INSTANCE) visit_instance(scene, &walk);
        aim_reader(scene, &walk);
    }
    const Hit miss = {ray.far, (float2)(0.0f), NO_INDEX, WORLD_INSTANCE, 0};
    if (walk.distance == INFINITY) return miss;
    return any_hit ? hit_of(candidates.hits + NEAREST_HIT) : choose_hit(scene, &candidates, walk.limit, ray.direction);
}
