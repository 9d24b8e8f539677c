// Angles, cones and triangles on the sphere of directions.
#pragma once

#include "math.cl"

/// atan2() in a third of its instructions, and 0 at the origin. Abramowitz and Stegun 4.4.49: good to 2e-8.
INLINE float polar_angle(float y, float x) {
    const float t = approx_divide(fmin(fabs(x), fabs(y)), fmax(fmax(fabs(x), fabs(y)), 1e-30f));
    const float s = t * t;
    const float tail =
        0.1065626393f + s * (-0.0752896400f + s * (0.0429096138f + s * (-0.0161657367f + s * 0.0028662257f)));
    float angle = t + t * s * (-0.3333314528f + s * (0.1999355085f + s * (-0.1420889944f + s * tail)));
    if (fabs(y) > fabs(x)) angle = 0.5f * PI - angle;
    if (x < 0.0f) angle = PI - angle;
    return y < 0.0f ? -angle : angle;
}

/// The direction at `turns` about `axis`, whose angle from it has 1 - cos = `versine`. Exact for narrow cones too.
INLINE float3 cone_direction(float3 axis, float versine, float turns) {
    const float2 across = circle_point(turns) * safe_sqrt(versine * (2.0f - versine));
    return to_world(basis_around(axis), (float3)(across, 1.0f - versine));
}

INLINE float cone_pdf(float versine) { return approx_recip(2.0f * PI * versine); }

/// Below this solid angle a shape is sampled by area, which is cheaper, as even, and safe from cancellation.
#define SMALL_SOLID_ANGLE 0.004f

typedef struct {
    /// Unit.
    float3 a, b, c;
    /// Of the parallelepiped that they span.
    float volume;
    float solid_angle;
} SphericalTriangle;

/// The corners are relative to the receiver. `volume` is |det(a, b, c)|, which callers know more exactly from edges.
// Van Oosterom and Strackee 1983, "The Solid Angle of a Plane Triangle".
INLINE SphericalTriangle spherical_triangle(float3 a, float3 b, float3 c, float volume) {
    const float3 scale = approx_rsqrt((float3)(dot(a, a), dot(b, b), dot(c, c)));
    SphericalTriangle t = {a * scale.x, b * scale.y, c * scale.z, volume * scale.x * scale.y * scale.z, 0.0f};
    t.solid_angle = 2.0f * polar_angle(t.volume, 1.0f + dot(t.a, t.b) + dot(t.a + t.b, t.c));
    return t;
}

/// Uniform. u.x sweeps an arc about `b` from `a` to `c`, and u.y moves along that arc.
// Arvo 1995, "Stratified Sampling of Spherical Triangles", in the form of Peters 2021, "BRDF Importance Sampling for
// Polygonal Lights".
INLINE float3 spherical_triangle_sample(SphericalTriangle t, float2 u) {
    const float half_area = 0.5f * u.x * t.solid_angle;
    const float cosine = approx_cos(half_area), sine = approx_sin(half_area);
    const float3 mirror =
        t.a * (t.volume * cosine - dot(t.a + t.b, t.c) * sine) + t.c * ((1.0f + dot(t.a, t.b)) * sine);
    const float3 end = mirror * approx_divide(2.0f * dot(t.a, mirror), dot(mirror, mirror)) - t.a;

    const float3 chord = end - t.b;
    const float end_versine = 0.5f * dot(chord, chord);
    const float versine = u.y * end_versine;
    const float along = safe_sqrt(approx_divide(u.y * (2.0f - versine), fmax(2.0f - end_versine, 1e-7f)));
    return unit(t.b * (1.0f - versine) + (chord + t.b * end_versine) * along);
}

/// Whether a receiver lies in a plane, within the rounding of coordinates up to `magnitude`. It must then get no light
/// from that plane, or a surface would light itself. `height` is along `normal`, which need not be unit.
INLINE bool lies_in_plane(float height, float3 normal, float magnitude) {
    return !(fabs(height) > 2e-6f * magnitude * max3(fabs(normal)));
}
