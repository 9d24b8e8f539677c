// Rectangles and discs, which a transform may have made into parallelograms and ellipses. They shine from one side.
#pragma once

#include "light/spherical.cl"
#include "light/types.cl"

/// A large disc is sampled through the rectangle around it, which wastes a fifth of the samples. That pays only here.
#define LARGE_DISC_SOLID_ANGLE 1.0f

/// Where `offset`, from the centre and in the plane, lies on a panel that reaches from -1 to 1.
INLINE float2 panel_coordinates(LampPointer lamp, float3 offset) {
    const float3 across_x = cross(lamp->half_y.xyz, lamp->axis.xyz), across_y = cross(lamp->axis.xyz, lamp->half_x.xyz);
    return (float2)(dot(offset, across_x), dot(offset, across_y)) / dot(lamp->half_x.xyz, across_x);
}

/// A box in panel_coordinates().
typedef struct {
    float2 middle, half_size;
} PanelWindow;

/// With a spread, only a circle about the receiver's foot on the plane shines on it. This is the box around that
/// circle, cut to the panel. Where nothing is left, its size is 0.
INLINE PanelWindow spread_window(LampPointer lamp, float3 position, float height, float quarter_area) {
    const float2 foot = panel_coordinates(lamp, position - lamp->position.xyz);
    const float2 sides = (float2)(length(lamp->half_y.xyz), length(lamp->half_x.xyz));
    const float2 reach = sides * (height * lamp->spread_tangent / quarter_area);
    const float2 low = fmax(foot - reach, -1.0f), high = fmin(foot + reach, 1.0f);
    const PanelWindow window = {0.5f * (low + high), fmax(0.5f * (high - low), 0.0f)};
    return window;
}

/// The part of a panel that is sampled, as a receiver sees it.
typedef struct {
    PanelWindow window;
    /// Whether that is a whole disc, and not the window.
    bool is_round;
    /// The halves of the window. They share their corner `b`, so that one sweep about it covers both.
    SphericalTriangle first, second;
    /// 0 where it is sampled by area.
    float solid_angle;
    /// Of the receiver over the panel; 0 where it gets no light.
    float height;
    float area;
} PanelView;

INLINE PanelView view_panel(LampPointer lamp, float3 position) {
    float3 centre = lamp->position.xyz - position, x = lamp->half_x.xyz, y = lamp->half_y.xyz;
    const float3 axis = lamp->axis.xyz;
    float quarter = fabs(dot(cross(x, y), axis));
    const float height = -dot(centre, axis);
    const float magnitude = max3(fabs(lamp->position.xyz) + fabs(x) + fabs(y));

    PanelView view;
    view.height = lies_in_plane(height, axis, magnitude) ? 0.0f : fmax(height, 0.0f);
    view.is_round = lamp->shape == LAMP_DISC;
    view.window.middle = 0.0f;
    view.window.half_size = 1.0f;
    if (lamp->spread_tangent > 0.0f) {
        const PanelWindow window = spread_window(lamp, position, view.height, quarter);
        const float share = window.half_size.x * window.half_size.y;
        bool is_cut = share < (view.is_round ? 0.25f * PI : 1.0f);
#ifdef CLEAR_GLASS
        // Glass may bend light from any part of it to a receiver outside the beam.
        is_cut &= share > 0.0f;
#endif
        if (is_cut) {
            view.window = window;
            view.is_round = false;
            centre += x * window.middle.x + y * window.middle.y;
            x *= window.half_size.x;
            y *= window.half_size.y;
            quarter *= share;
            if (!(quarter > 0.0f)) view.height = 0.0f;
        }
    }
    view.area = quarter * (view.is_round ? PI : 4.0f);
    view.first = spherical_triangle(centre + x - y, centre - x - y, centre + x + y, 4.0f * quarter * view.height);
    view.second = spherical_triangle(centre + x + y, centre - x - y, centre - x + y, 4.0f * quarter * view.height);
    const float solid_angle = view.first.solid_angle + view.second.solid_angle;
    view.solid_angle =
        solid_angle > (view.is_round ? LARGE_DISC_SOLID_ANGLE : 2.0f * SMALL_SOLID_ANGLE) ? solid_angle : 0.0f;
    return view;
}

INLINE float panel_view_pdf(const PanelView* view, float cosine) {
    if (!(view->height > 0.0f && cosine > 0.0f)) return 0.0f;
    if (view->solid_angle > 0.0f) return approx_recip(view->solid_angle);
    return usable_light_pdf(sqr(view->height / cosine) / (view->area * cosine));
}

INLINE float panel_lamp_pdf(LampPointer lamp, float3 position, float3 wi) {
    const PanelView view = view_panel(lamp, position);
    const float cosine = -dot(lamp->axis.xyz, wi);
#ifdef CLEAR_GLASS
    // Glass may bend light to the receiver from outside the window.
    if (lamp->spread_tangent > 0.0f) {
        const float2 point = panel_coordinates(lamp, position - lamp->position.xyz + wi * (view.height / cosine));
        if (any(fabs(point - view.window.middle) > view.window.half_size)) return 0.0f;
    }
#endif
    return panel_view_pdf(&view, cosine);
}

INLINE LightSample panel_lamp_sample(LampPointer lamp, float3 position, float2 u) {
    const PanelView view = view_panel(lamp, position);
    const float3 centre = lamp->position.xyz - position;
    LightSample sample = no_light_sample();
    float2 point = 0.0f;
    if (view.solid_angle > 0.0f) {
        const float swept = u.x * view.solid_angle, beyond = swept - view.first.solid_angle;
        SphericalTriangle part = view.first;
        if (beyond >= 0.0f) part = view.second;
        const float share = saturate((beyond >= 0.0f ? beyond : swept) / part.solid_angle);
        sample.wi = spherical_triangle_sample(part, (float2)(share, u.y));
    } else {
        point = view.is_round ? circle_point(u.y) * approx_sqrt(u.x)
                              : view.window.middle + view.window.half_size * (2.0f * u - 1.0f);
        sample.wi = unit(centre + lamp->half_x.xyz * point.x + lamp->half_y.xyz * point.y);
    }
    const float cosine = -dot(lamp->axis.xyz, sample.wi);
    sample.distance = view.height / cosine;
    sample.normal = lamp->axis.xyz;
    sample.radiance = lamp->emission.xyz;
    sample.pdf = panel_view_pdf(&view, cosine);

    const bool is_disc = lamp->shape == LAMP_DISC;
    if (view.solid_angle > 0.0f && (is_disc || lamp->image != NO_INDEX))
        point = panel_coordinates(lamp, sample.wi * sample.distance - centre);
    const bool may_miss = is_disc && (view.solid_angle > 0.0f || !view.is_round);
    if (may_miss && dot(point, point) > 1.0f) sample.pdf = 0.0f;
    sample.barycentrics = point;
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
