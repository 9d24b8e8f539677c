// Woop, Benthin and Wald 2013, "Watertight Ray/Triangle Intersection", for both triangles of a pair at once.
#pragma once

#include "geometry/leaf.cl"

/// A ray, as the shear that turns it into the z axis. Its axes are rotated so that it moves fastest along z.
typedef struct {
    float3 origin, shear;
    /// The scene's axis that became z.
    uint axis;
} ShearedRay;

INLINE float3 rotate_to_z(float3 v, uint axis) { return axis == 0 ? v.yzx : axis == 1 ? v.zxy : v; }

INLINE ShearedRay shear_ray(float3 origin, float3 direction) {
    const float3 size = fabs(direction);
    const uint axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    const float3 d = rotate_to_z(direction, axis);
    const ShearedRay ray = {rotate_to_z(origin, axis), (float3)(-d.x, -d.y, 1.0f) * (1.0f / d.z), axis};
    return ray;
}

/// Of the edges from p to q: Kahan's difference of products. Its sign is exact, so two triangles always agree on their
/// edge; and it is within 1.5 ulp, so that a sliver's distance is as good as any other triangle's.
INLINE float4 edge_functions(float4 p_x, float4 p_y, float4 q_x, float4 q_y) {
    const float4 product = -p_y * q_x;
    return fma(p_x, q_y, product) - fma(p_y, q_x, product);
}

/// A pair as a ray sees it.
typedef struct {
    /// For each triangle, the weights of its corners but for a common factor.
    float3 first, second;
    /// Of the four corners.
    float4 z;
} ShearedPair;

/// The pair's axes are rotated as the ray's are.
INLINE ShearedPair shear_pair(ShearedRay ray, const Block* pair) {
    const float4 z = as_float4(pair->z) - ray.origin.z;
    const float4 x = fma((float4)(ray.shear.x), z, as_float4(pair->x) - ray.origin.x);
    const float4 y = fma((float4)(ray.shear.y), z, as_float4(pair->y) - ray.origin.y);
    const float4 first = edge_functions(x.yzxx, y.yzxx, x.zxyy, y.zxyy);
    const float4 second = edge_functions(x.wxzz, y.wxzz, x.xzww, y.xzww);
    const ShearedPair sheared = {first.xyz, second.xyz, z};
    return sheared;
}

/// Whether the ray's line passes within a triangle's edges.
INLINE bool is_inside(float3 weights) {
    const bool any_negative = (weights.x < 0.0f) | (weights.y < 0.0f) | (weights.z < 0.0f);
    const bool any_positive = (weights.x > 0.0f) | (weights.y > 0.0f) | (weights.z > 0.0f);
    return !(any_negative & any_positive);
}

typedef struct {
    float distance;
    /// Of b and c.
    float2 weights;
    bool front;
} TriangleHit;

/// For a triangle that `is_inside`. Returns whether the ray's line meets it, at any distance. `flags` are the pair's.
INLINE bool intersect_triangle(ShearedRay ray, const ShearedPair* pair, uint flags, bool second, TriangleHit* hit) {
    // In the mesh's own order, so that the rounding does not depend on the pairing.
    const float3 weights = in_vertex_order(second ? pair->second : pair->first, flags, second);
    const float3 z = in_vertex_order(pair_corners(pair->z, second), flags, second);
    const float sum = weights.x + weights.y + weights.z;
    if (sum == 0.0f) return false;

    const float3 w = weights * approx_recip(sum);
    hit->distance = fma(w.x, z.x, fma(w.y, z.y, w.z * z.z)) * ray.shear.z;
    hit->weights = w.yz;
    hit->front = (as_int(sum) ^ as_int(ray.shear.z)) < 0;
    return true;
}
