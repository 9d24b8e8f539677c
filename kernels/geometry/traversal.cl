// Walks the two-level BVH. A ray's result depends neither on its neighbours nor on the shape of the tree.
#pragma once

#include "geometry/hit.cl"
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

#define BVH_LEAVE_INSTANCE 0xfffffffeu
#define STACK_DEPTH (BVH_TOP_DEPTH + BVH_MESH_DEPTH + 4)

/// A ray in the space of the instance that it is in.
typedef struct {
    float3 inverse, offset; ///< it reaches the plane p at p * inverse + offset
    ShearedRay sheared;
} LocalRay;

INLINE LocalRay local_ray(float3 origin, float3 direction) {
    const float3 inverse = native_recip(copysign(fmax(fabs(direction), 1e-18f * max3(fabs(direction))), direction));
    const LocalRay ray = {inverse, -origin * inverse, shear_ray(origin, direction)};
    return ray;
}

/// Where the ray enters a box, or INFINITY. Each axis is (low, high).
INLINE float enter_box(float2 x, float2 y, float2 z, float far) {
    const float enter = fmax(fmax(fmin(x.x, x.y), fmin(y.x, y.y)), fmax(fmin(z.x, z.y), 0.0f));
    const float leave = fmin(fmin(fmax(x.x, x.y), fmax(y.x, y.y)), fmin(fmax(z.x, z.y), far));
    return enter <= leave * BOX_SLACK ? enter : INFINITY;
}

/// Applies the material to a hit on a TRIANGLE_FILTERED triangle. Returns whether the ray meets it.
INLINE bool filter_hit(const Scene* scene, const LocalRay* ray, const LeafTriangle* triangle, uint instance, uint key,
                       float3* hit) {
    __global const Surface* surface = surface_of(scene, instance, as_uint(triangle->c.w));
    __global const MaterialRecord* material = material_of(scene, surface);
    if (material->flags & MATERIAL_NO_SURFACE) {
        const float3 normal =
            rotate_to_z(cross(triangle->b.xyz - triangle->a.xyz, triangle->c.xyz - triangle->a.xyz), ray->sheared.axis);
        const float3 shear = ray->sheared.shear;
        hit->x *= (normal.z - dot(normal.xy, shear.xy)) * shear.z < 0.0f ? ENTERING_DELAY : LEAVING_DELAY;
        return true;
    }
    const uint index = as_uint(triangle->a.w);
    const Coordinates at = coordinates_at(scene, surface, index, hit->yz);
    // Spatial splits visit a triangle more than once, and it must answer the same each time.
    return word_to_unit(hash_with(hash_with(key, instance), index)) < coverage(scene, material, &at);
}

/// Whether a triangle goes before the hit so far, which is at the same distance.
INLINE bool wins_tie(const Scene* scene, uint instance, uint triangle, const Hit* hit) {
    if (hit->leaf == NO_INDEX) return false;
    return instance != hit->instance ? instance < hit->instance : triangle < scene->geometry[hit->leaf].w;
}

INLINE void intersect_leaf(const Scene* scene, const LocalRay* ray, uint leaf, uint instance, float near, uint key,
                           bool any_hit, Hit* hit) {
    for (;; leaf += sizeof(LeafTriangle) / sizeof(uint4)) {
        const LeafTriangle triangle = *ARENA(LeafTriangle, scene->geometry, leaf);
        const uint flags = as_uint(triangle.b.w);
        float3 found;
        if (intersect_triangle(ray->sheared, triangle.a.xyz, triangle.b.xyz, triangle.c.xyz, &found) &&
            found.x > 0.0f && found.x <= hit->distance &&
            (!(flags & TRIANGLE_FILTERED) || filter_hit(scene, ray, &triangle, instance, key, &found)) &&
            found.x > near &&
            (found.x < hit->distance ||
             (!any_hit && found.x == hit->distance && wins_tie(scene, instance, as_uint(triangle.a.w), hit)))) {
            const Hit nearer = {found.x, found.yz, leaf, instance};
            *hit = nearer;
            if (any_hit) return;
        }
        if (flags & TRIANGLE_LAST) return;
    }
}

/// The nearest hit; or, with `any_hit`, whichever is found first.
INLINE Hit trace(const Scene* scene, Ray ray, bool any_hit) {
    Hit hit = {ray.far, (float2)(0.0f), NO_INDEX, WORLD_INSTANCE};
    LocalRay here = local_ray(ray.origin, ray.direction);
    uint instance = WORLD_INSTANCE;

    uint stack[STACK_DEPTH];
    stack[0] = BVH_NOTHING;
    uint top = 0;
    uint next = scene->layout->geometry.root;

    for (;;) {
        while (next < BVH_LEAF) {
            const BvhNode node = *ARENA(BvhNode, scene->geometry, next);
            const float4 x = mad(node.x, here.inverse.x, here.offset.x);
            const float4 y = mad(node.y, here.inverse.y, here.offset.y);
            const float4 z = mad(node.z, here.inverse.z, here.offset.z);
            const float first = enter_box(x.xy, y.xy, z.xy, hit.distance);
            const float second = enter_box(x.zw, y.zw, z.zw, hit.distance);
            const bool swap = second < first;
            next = swap ? node.children.y : node.children.x;
            if (fmax(first, second) < INFINITY) stack[++top] = swap ? node.children.x : node.children.y;
            if (fmin(first, second) == INFINITY) next = stack[top--];
        }
        if (next == BVH_NOTHING) return hit;

        if (next < BVH_INSTANCE) {
            intersect_leaf(scene, &here, next & BVH_PAYLOAD, instance, ray.near, ray.key, any_hit, &hit);
            if (any_hit && hit.leaf != NO_INDEX) return hit;
            next = stack[top--];
            continue;
        }

        float3 origin = ray.origin, direction = ray.direction;
        if (next == BVH_LEAVE_INSTANCE) {
            instance = WORLD_INSTANCE;
            next = stack[top--];
        } else {
            instance = next & BVH_PAYLOAD;
            __global const Instance* placed = instance_at(scene, instance);
            origin = transform_point(placed->to_object, origin);
            direction = transform_vector(placed->to_object, direction);
            stack[++top] = BVH_LEAVE_INSTANCE;
            next = placed->root;
        }
        here = local_ray(origin, direction);
    }
}
