#include "scene/node_lookups.h"

#include <algorithm>

#include "scene/color_ramp.h"
#include "scene/mapping_curve.h"
#include "scene/node_table.h"
#include "scene/spectrum.h"
#include "shared/nodes/lookups.h"

namespace angara::engine {
namespace {

/// With as many steps as Cycles takes, so that a hard edge lands in the same place.
template <typename Function>
std::vector<vec4> sampled(float first, float last, int lookup, const Function& function) {
    constexpr int steps = 256;
    std::vector<vec4> table{{first, last > first ? steps / (last - first) : 0, lookup, 0}};
    for (int i = 0; i <= steps; ++i) table.push_back(function(first + static_cast<float>(i) / steps * (last - first)));
    return table;
}

/// In the order of their first numbers. `fallback` stands in for a list that is absent or empty.
PointList sorted_list(const MapNode& node, std::string_view name, const PointList& fallback) {
    const auto given = node.lists.find(name);
    PointList list = given == node.lists.end() || given->second.empty() ? fallback : given->second;
    std::ranges::stable_sort(list, {}, [](const std::vector<float>& point) { return point.at(0); });
    return list;
}

bool extrapolates(const MapNode& node) { return choice_of(node, "extend") == 0; }

/// By default the diagonal from `low` to 1.
MappingCurve curve_of(const MapNode& node, std::string_view name, float low) {
    std::vector<MappingCurve::Point> points;
    for (const std::vector<float>& point : sorted_list(node, name, {{low, low}, {1, 1}})) {
        const int handle = point.size() > 2 ? static_cast<int>(point[2]) : 0;
        points.push_back({{point.at(0), point.at(1)}, static_cast<MappingCurve::Handle>(handle)});
    }
    return {points, extrapolates(node), low};
}

/// Over the range that the curves span together.
template <typename Function>
std::vector<vec4> sampled(const MapNode& node, std::initializer_list<const MappingCurve*> curves,
                          const Function& function) {
    float first = INFINITY, last = -INFINITY;
    for (const MappingCurve* curve : curves) {
        first = std::min(first, curve->first_x());
        last = std::max(last, curve->last_x());
    }
    return sampled(first, last, extrapolates(node) ? nodes::LOOKUP_EXTRAPOLATED : nodes::LOOKUP_LINEAR, function);
}

} // namespace

std::vector<vec4> tabulate_color_ramp(const MapNode& node) {
    ColorRamp ramp{.interpolation = static_cast<ColorRamp::Interpolation>(choice_of(node, "interpolation")),
                   .model = static_cast<ColorRamp::Model>(choice_of(node, "color_mode")),
                   .hue_path = static_cast<ColorRamp::HuePath>(choice_of(node, "hue_interpolation"))};
    for (const std::vector<float>& stop : sorted_list(node, "stops", {{0, 0, 0, 0}, {1, 1, 1, 1}}))
        ramp.stops.push_back({stop.at(0), {stop.at(1), stop.at(2), stop.at(3), stop.size() > 4 ? stop[4] : 1}});
    const bool is_constant = ramp.interpolation == ColorRamp::Interpolation::constant;
    return sampled(0, 1, is_constant ? nodes::LOOKUP_CONSTANT : nodes::LOOKUP_LINEAR,
                   [&](float position) { return color_at(ramp, position); });
}

std::vector<vec4> tabulate_float_curve(const MapNode& node) {
    const MappingCurve curve = curve_of(node, "points", 0);
    return sampled(node, {&curve}, [&](float x) { return vec4{curve(x)}; });
}

std::vector<vec4> tabulate_vector_curves(const MapNode& node) {
    const MappingCurve x = curve_of(node, "x", -1), y = curve_of(node, "y", -1), z = curve_of(node, "z", -1);
    return sampled(node, {&x, &y, &z}, [&](float value) { return vec4{x(value), y(value), z(value), 0}; });
}

std::vector<vec4> tabulate_rgb_curves(const MapNode& node) {
    const MappingCurve combined = curve_of(node, "combined", 0), red = curve_of(node, "red", 0);
    const MappingCurve green = curve_of(node, "green", 0), blue = curve_of(node, "blue", 0);
    return sampled(node, {&combined, &red, &green, &blue}, [&](float given) {
        const float value = combined(given);
        return vec4{red(value), green(value), blue(value), 0};
    });
}

std::vector<vec4> tabulate_wavelength(const MapNode& /*node*/) {
    // In nanometres. It starts and ends with black.
    constexpr int first = 375, last = 780, step = 5;
    std::vector<vec4> table{{first, 1.0f / step, nodes::LOOKUP_LINEAR, 0}};
    // Blender's factor keeps every channel below 1.
    for (int wavelength = first; wavelength <= last; wavelength += step)
        table.emplace_back(xyz_to_rgb(cie_observer(wavelength)) / 2.52, 0);
    return table;
}

std::vector<vec4> tabulate_blackbody(const MapNode& /*node*/) {
    // Blender's colour stops changing at these temperatures.
    static const std::vector<vec4> table = sampled(1.0f / 12000, 1.0f / 800, nodes::LOOKUP_LINEAR, [](float inverse) {
        return vec4{blackbody_color(1 / inverse), 0};
    });
    return table;
}

} // namespace angara::engine
