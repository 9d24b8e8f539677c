// Woop, Benthin and Wald 2013, "Watertight Ray/Triangle Intersection".
#pragma once

#include "math.cl"

/// A ray, as the shear that turns it into the z axis.
typedef struct {
    float3 origin; ///< with its components rotated
    float3 shear;
    uint axis; ///< along which the ray moves fastest
} ShearedRay;

INLINE float3 rotate_to_z(float3 v, uint axis) { return axis == 0 ? v.yzx : axis == 1 ? v.zxy : v; }

INLINE ShearedRay shear_ray(float3 origin, float3 direction) {
    const float3 size = fabs(direction);
    const uint axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    const float3 d = rotate_to_z(direction, axis);
    const ShearedRay ray = {rotate_to_z(origin, axis), (float3)(-d.x, -d.y, 1.0f) * (1.0f / d.z), axis};
    return ray;
}

INLINE float3 shear_vertex(ShearedRay ray, float3 vertex) {
    const float3 v = rotate_to_z(vertex, ray.axis) - ray.origin;
    return (float3)(fma(ray.shear.x, v.z, v.x), fma(ray.shear.y, v.z, v.y), v.z);
}

/// Kahan's difference of products. Its sign is exact, so two triangles always agree on their edge; and it is within 1.5
/// ulp, so that a sliver's distance is as good as any other triangle's.
INLINE float edge_function(float3 p, float3 q) {
    const float product = p.y * q.x;
    return fma(p.x, q.y, -product) + fma(-p.y, q.x, product);
}

typedef struct {
    float distance;
    /// Of b and c.
    float2 weights;
    bool front;
} TriangleHit;

/// Returns whether the ray's line meets the triangle, at any distance.
INLINE bool intersect_triangle(ShearedRay ray, float3 a, float3 b, float3 c, TriangleHit* hit) {
    a = shear_vertex(ray, a);
    b = shear_vertex(ray, b);
    c = shear_vertex(ray, c);
    const float3 weights = (float3)(edge_function(b, c), edge_function(c, a), edge_function(a, b));
    const float sum = weights.x + weights.y + weights.z;
    if ((min3(weights) < 0.0f && max3(weights) > 0.0f) || sum == 0.0f) return false;

    const float3 w = weights * approx_recip(sum);
    hit->distance = fma(w.x, a.z, fma(w.y, b.z, w.z * c.z)) * ray.shear.z;
    hit->weights = w.yz;
    hit->front = (as_int(sum) ^ as_int(ray.shear.z)) < 0;
    return true;
}
