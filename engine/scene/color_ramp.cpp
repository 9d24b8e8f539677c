#include "scene/color_ramp.h"

#include <algorithm>

#include "shared/nodes/color.h"

namespace angara::engine {
namespace {

using Interpolation = ColorRamp::Interpolation;

/// How many turns lead from one hue to the other.
float hue_change(ColorRamp::HuePath path, float from, float to) {
    const float direct = to - from, around = direct + (direct < 0 ? 1.0f : -1.0f);
    switch (path) {
    case ColorRamp::HuePath::near: return std::abs(direct) > 0.5f ? around : direct;
    case ColorRamp::HuePath::far: return direct == 0 ? 1 : std::abs(direct) < 0.5f ? around : direct;
    case ColorRamp::HuePath::rising: return direct < 0 ? around : direct;
    default: return direct > 0 ? around : direct;
    }
}

vec4 mix_by_hue(const ColorRamp& ramp, const vec4& a, const vec4& b, float t) {
    const auto model = static_cast<nodes::uint>(ramp.model);
    const vec3 from = nodes::rgb_to_model(model, a), to = nodes::rgb_to_model(model, b);
    vec3 mixed = glm::mix(from, to, t);
    mixed.x = nodes::fraction(from.x + t * hue_change(ramp.hue_path, from.x, to.x));
    return {nodes::model_to_rgb(model, mixed), glm::mix(a.w, b.w, t)};
}

/// Of four stops, at `t` of the way from the second to the third.
vec4 spline_weights(Interpolation interpolation, float t) {
    const float s = 1 - t;
    if (interpolation == Interpolation::b_spline)
        return vec4{s * s * s, 4 - 3 * t * t * (1 + s), 4 - 3 * s * s * (1 + t), t * t * t} / 6.0f;
    // Hermite's cubic, with Blender's slope at a stop: this share of the difference between its neighbours.
    constexpr float tension = 0.71f;
    const float leaving = tension * t * s * s, arriving = tension * t * t * s;
    return {-leaving, nodes::ease(s) + arriving, nodes::ease(t) + leaving, -arriving};
}

} // namespace

vec4 color_at(const ColorRamp& ramp, float position) {
    const std::vector<ColorRamp::Stop>& stops = ramp.stops;
    const Interpolation interpolation =
        ramp.model == ColorRamp::Model::rgb ? ramp.interpolation : Interpolation::linear;
    const bool is_spline = interpolation == Interpolation::b_spline || interpolation == Interpolation::cardinal;
    if (stops.size() == 1 || (position <= stops[0].position && !is_spline)) return stops[0].color;

    // The first and the last colour repeat, at 0 and at 1.
    const auto next = std::ranges::upper_bound(stops, position, {}, &ColorRamp::Stop::position) - stops.begin();
    const auto count = std::ssize(stops);
    const auto color = [&](std::ptrdiff_t i) { return stops[std::clamp<std::ptrdiff_t>(i, 0, count - 1)].color; };
    const float start = next > 0 ? stops[next - 1].position : 0, end = next < count ? stops[next].position : 1;
    const float t = end > start ? (position - start) / (end - start) : 0;

    const vec4 a = color(next - 1), b = color(next);
    if (is_spline)
        return glm::clamp(glm::mat4{color(next - 2), a, b, color(next + 1)} * spline_weights(interpolation, t), 0.0f,
                          1.0f);
    if (interpolation == Interpolation::constant || next == count) return a;
    if (ramp.model != ColorRamp::Model::rgb) return mix_by_hue(ramp, a, b, t);
    return glm::mix(a, b, interpolation == Interpolation::ease ? nodes::ease(t) : t);
}

} // namespace angara::engine
