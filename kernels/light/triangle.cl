// Emissive triangles.
#pragma once

#include "light/spherical.cl"
#include "light/types.cl"

/// A triangle as a receiver sees it.
typedef struct {
    /// `corner` is relative to the receiver.
    float3 corner, edge1, edge2;
    /// Twice as long as the area.
    float3 normal;
    SphericalTriangle outline;
    bool shines;
    uint leaf, instance, triangle;
} TriangleView;

INLINE TriangleView view_triangle(const Lights* lights, uint index, float3 position) {
    // A TriangleLight, in three loads.
    __global const uint4* words = lights->arena + lights->layout->triangles + 3 * index;
    const uint4 word0 = words[0], word1 = words[1], word2 = words[2];
    float3 v0 = as_float4(word0).xyz, v1 = as_float4(word1).xyz, v2 = as_float4(word2).xyz;
#ifdef MOTION_BLUR
    const uint tracks = lights->layout->triangle_tracks;
    const uint track = tracks == NO_INDEX ? NO_INDEX : ARENA(uint, lights->arena, tracks)[index];
    if (track != NO_INDEX) {
        const Affine way = follow_track(lights->tracks, track, lights->time);
        v0 = transform_point(way, v0), v1 = transform_point(way, v1), v2 = transform_point(way, v2);
    }
#endif

    TriangleView view;
    view.leaf = word0.w & ~TRIANGLE_LIGHT_DOUBLE_SIDED;
    view.instance = word1.w;
    view.triangle = word2.w;
    view.corner = v0 - position;
    view.edge1 = v1 - v0;
    view.edge2 = v2 - v0;
    view.normal = cross(view.edge1, view.edge2);
    const float height = -dot(view.normal, view.corner);
    const float magnitude = max3(fmax(fabs(v0), fmax(fabs(v1), fabs(v2))));
    view.shines = word0.w != NO_INDEX && (height > 0.0f || (word0.w & TRIANGLE_LIGHT_DOUBLE_SIDED)) &&
                  !lies_in_plane(height, view.normal, magnitude);
    view.outline = spherical_triangle(view.corner, v1 - position, v2 - position, fabs(height));
    return view;
}

INLINE float triangle_view_pdf(const TriangleView* view, float3 wi, float distance) {
    if (view->outline.solid_angle > SMALL_SOLID_ANGLE) return approx_recip(view->outline.solid_angle);
    return usable_light_pdf(approx_divide(2.0f * sqr(distance), fabs(dot(view->normal, wi))));
}

INLINE LightSample triangle_light_sample(const Lights* lights, uint index, float3 position, float2 u) {
    const TriangleView view = view_triangle(lights, index, position);
    LightSample sample = no_light_sample();
    if (!view.shines) return sample;

    if (view.outline.solid_angle > SMALL_SOLID_ANGLE) {
        sample.wi = spherical_triangle_sample(view.outline, u);
        const float inverse = approx_recip(dot(view.normal, sample.wi));
        const float3 moment = cross(sample.wi, view.corner) * inverse;
        sample.distance = dot(view.normal, view.corner) * inverse;
        sample.barycentrics.x = saturate(-dot(moment, view.edge2));
        sample.barycentrics.y = clamp(dot(moment, view.edge1), 0.0f, 1.0f - sample.barycentrics.x);
    } else {
        // Heitz 2019, "A Low-Distortion Map Between Triangle and Square".
        sample.barycentrics =
            u.y > u.x ? (float2)(0.5f * u.x, u.y - 0.5f * u.x) : (float2)(u.x - 0.5f * u.y, 0.5f * u.y);
        const float3 offset = view.corner + view.edge1 * sample.barycentrics.x + view.edge2 * sample.barycentrics.y;
        const float inverse = approx_rsqrt(dot(offset, offset));
        sample.wi = offset * inverse;
        sample.distance = dot(offset, offset) * inverse;
    }
    const bool reaches = sample.distance > 0.0f && sample.distance < INFINITY;
    sample.pdf = reaches ? triangle_view_pdf(&view, sample.wi, sample.distance) : 0.0f;
    sample.normal = view.normal;
    sample.instance = view.instance;
    sample.triangle = view.triangle;
    return sample;
}
