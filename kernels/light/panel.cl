// Rectangles and discs, which a transform may have made into parallelograms and ellipses. They shine from one side.
#pragma once

#include "light/spherical.cl"
#include "light/types.cl"

/// A large disc is sampled through the rectangle around it, which wastes a fifth of the samples. That pays only here.
#define LARGE_DISC_SOLID_ANGLE 1.0f

/// A panel as a receiver sees it.
typedef struct {
    /// The halves of its rectangle. They share their corner `b`, so that one sweep about it covers both.
    SphericalTriangle first, second;
    /// 0 where the panel is sampled by area.
    float solid_angle;
    /// Of the receiver over the panel; 0 where it gets no light.
    float height;
    float area;
} PanelView;

INLINE PanelView view_panel(LampPointer lamp, float3 position) {
    const float3 centre = lamp->position.xyz - position, x = lamp->half_x.xyz, y = lamp->half_y.xyz;
    const float3 axis = lamp->axis.xyz;
    const bool is_disc = lamp->shape == LAMP_DISC;
    const float quarter = fabs(dot(cross(x, y), axis));
    const float height = -dot(centre, axis);
    const float magnitude = max3(fabs(lamp->position.xyz) + fabs(x) + fabs(y));

    PanelView view;
    view.height = lies_in_plane(height, axis, magnitude) ? 0.0f : fmax(height, 0.0f);
    view.area = quarter * (is_disc ? PI : 4.0f);
    view.first = spherical_triangle(centre + x - y, centre - x - y, centre + x + y, 4.0f * quarter * view.height);
    view.second = spherical_triangle(centre + x + y, centre - x - y, centre - x + y, 4.0f * quarter * view.height);
    const float solid_angle = view.first.solid_angle + view.second.solid_angle;
    view.solid_angle = solid_angle > (is_disc ? LARGE_DISC_SOLID_ANGLE : 2.0f * SMALL_SOLID_ANGLE) ? solid_angle : 0.0f;
    return view;
}

INLINE float panel_view_pdf(const PanelView* view, float cosine) {
    if (!(view->height > 0.0f && cosine > 0.0f)) return 0.0f;
    if (view->solid_angle > 0.0f) return approx_recip(view->solid_angle);
    return usable_light_pdf(sqr(view->height / cosine) / (view->area * cosine));
}

/// Where `offset`, from the centre and in the plane, lies on a panel that reaches from -1 to 1.
INLINE float2 panel_coordinates(LampPointer lamp, float3 offset) {
    const float3 across_x = cross(lamp->half_y.xyz, lamp->axis.xyz), across_y = cross(lamp->axis.xyz, lamp->half_x.xyz);
    return (float2)(dot(offset, across_x), dot(offset, across_y)) / dot(lamp->half_x.xyz, across_x);
}

INLINE float panel_lamp_pdf(LampPointer lamp, float3 position, float3 wi) {
    const PanelView view = view_panel(lamp, position);
    return panel_view_pdf(&view, -dot(lamp->axis.xyz, wi));
}

INLINE LightSample panel_lamp_sample(LampPointer lamp, float3 position, float2 u) {
    const PanelView view = view_panel(lamp, position);
    const float3 centre = lamp->position.xyz - position;
    const bool is_disc = lamp->shape == LAMP_DISC;
    LightSample sample = no_light_sample();
    if (view.solid_angle > 0.0f) {
        const float swept = u.x * view.solid_angle, beyond = swept - view.first.solid_angle;
        SphericalTriangle part = view.first;
        if (beyond >= 0.0f) part = view.second;
        const float share = saturate((beyond >= 0.0f ? beyond : swept) / part.solid_angle);
        sample.wi = spherical_triangle_sample(part, (float2)(share, u.y));
    } else {
        const float2 point = is_disc ? circle_point(u.y) * approx_sqrt(u.x) : 2.0f * u - 1.0f;
        sample.wi = unit(centre + lamp->half_x.xyz * point.x + lamp->half_y.xyz * point.y);
    }
    const float cosine = -dot(lamp->axis.xyz, sample.wi);
    sample.distance = view.height / cosine;
    sample.normal = lamp->axis.xyz;
    sample.radiance = lamp->emission.xyz;
    sample.pdf = panel_view_pdf(&view, cosine);
    if (is_disc && view.solid_angle > 0.0f) {
        const float2 point = panel_coordinates(lamp, sample.wi * sample.distance - centre);
        if (dot(point, point) > 1.0f) sample.pdf = 0.0f;
    }
    return sample;
}

/// Not positive for a miss, and from behind.
INLINE float panel_lamp_distance(LampPointer lamp, float3 origin, float3 direction) {
    const float3 offset = origin - lamp->position.xyz;
    const float cosine = -dot(lamp->axis.xyz, direction);
    const float distance = dot(lamp->axis.xyz, offset) / cosine;
    const float2 point = fabs(panel_coordinates(lamp, offset + direction * distance));
    const bool inside = lamp->shape == LAMP_DISC ? dot(point, point) <= 1.0f : point.x <= 1.0f && point.y <= 1.0f;
    return cosine > 0.0f && inside ? distance : 0.0f;
}
