#include "scene/mapping_curve.h"

#include <algorithm>

namespace angara::engine {
namespace {

using Handle = MappingCurve::Handle;

/// From a point to its control points.
struct Handles {
    vec2 back{0}, ahead{0};
};

vec2 direction_of(const vec2& v) { return glm::length(v) > 0 ? v / glm::length(v) : v; }

/// `arriving` leads from the point before, and `leaving` to the next.
Handles handles_between(const vec2& arriving, const vec2& leaving, Handle kind) {
    if (kind == Handle::corner) return {-arriving / 3.0f, leaving / 3.0f};
    // With Blender's length, four points on a square give a circle.
    const vec2 tangent = direction_of(direction_of(arriving) + direction_of(leaving)) / 2.5614f;
    Handles handles{-tangent * glm::length(arriving), tangent * glm::length(leaving)};
    if (kind == Handle::clamped) {
        const bool is_peak = arriving.y * leaving.y <= 0;
        const auto limited = [&](float rise, float most) {
            return is_peak ? 0 : std::abs(rise) > std::abs(most) ? most : rise;
        };
        handles.back.y = limited(handles.back.y, -arriving.y);
        handles.ahead.y = limited(handles.ahead.y, leaving.y);
    }
    return handles;
}

/// Turns the handle of a smooth end towards its neighbour's control point, but not backwards. `side` is 1 at the start.
vec2 aimed(const vec2& handle, const vec2& to_control, float side) {
    const vec2 direction = direction_of({side * std::max(side * to_control.x, 0.0f), to_control.y});
    return direction == vec2{0} ? handle : direction * glm::length(handle);
}

/// Of two or more points.
std::vector<Handles> handles_of(const std::vector<MappingCurve::Point>& points) {
    const std::size_t last = points.size() - 1;
    const auto chord = [&](std::size_t i) { return points[i + 1].place - points[i].place; };
    std::vector<Handles> handles;
    for (std::size_t i = 0; i <= last; ++i)
        handles.push_back(handles_between(chord(i > 0 ? i - 1 : 0), chord(std::min(i, last - 1)), points[i].handle));
    if (last > 1 && points[0].handle == Handle::smooth)
        handles[0].ahead = aimed(handles[0].ahead, chord(0) + handles[1].back, 1);
    if (last > 1 && points[last].handle == Handle::smooth)
        handles[last].back = aimed(handles[last].back, handles[last - 1].ahead - chord(last - 1), -1);
    return handles;
}

void add_arc(std::vector<vec2>& line, const vec2& start, const vec2& ahead, const vec2& back, const vec2& end) {
    // Handles that together are wider than the arc could make it turn back.
    const float reach = std::abs(ahead.x) + std::abs(back.x);
    const float shrink = reach > end.x - start.x ? (end.x - start.x) / reach : 1;
    const vec2 second = start + ahead * shrink, third = end + back * shrink;
    constexpr int pieces = 31; // as in Blender
    for (int i = 1; i <= pieces; ++i) {
        const float t = static_cast<float>(i) / pieces, s = 1 - t;
        const vec2 place = s * s * s * start + 3 * s * t * (s * second + t * third) + t * t * t * end;
        line.emplace_back(std::max(place.x, line.back().x), place.y);
    }
}

/// The rise over `run` beyond an end, against its `handle`. Blender's stand-in for a vertical line is a high step.
float rise_beyond(const vec2& handle, float run) {
    return handle.x != 0 ? handle.y / handle.x * run : run != 0 ? -1e4f * direction_of(handle).y : 0;
}

} // namespace

MappingCurve::MappingCurve(const std::vector<Point>& points, bool extrapolates, float frame_start)
    : line_{points.at(0).place}, frame_start_{frame_start} {
    if (points.size() == 1) return;
    const std::vector<Handles> handles = handles_of(points);
    for (std::size_t i = 0; i + 1 < points.size(); ++i)
        add_arc(line_, points[i].place, handles[i].ahead, handles[i + 1].back, points[i + 1].place);
    if (!extrapolates) return;
    first_handle_ = handles.front().ahead;
    last_handle_ = handles.back().back;
}

float MappingCurve::operator()(float x) const {
    const float low = std::min(frame_start_, first_x()), high = std::max(1.0f, last_x());
    if (!(x > low && x < high)) return exact(x);
    const float step = (high - low) / steps, place = (x - low) / step, before = std::floor(place);
    return glm::mix(exact(low + before * step), exact(low + (before + 1) * step), place - before);
}

float MappingCurve::exact(float x) const {
    if (!(x > first_x())) return line_.front().y + rise_beyond(first_handle_, x - first_x());
    if (!(x < last_x())) return line_.back().y + rise_beyond(last_handle_, x - last_x());
    const auto next = std::ranges::upper_bound(line_, x, {}, [](const vec2& place) { return place.x; });
    const vec2 a = next[-1], b = next[0];
    return glm::mix(a.y, b.y, (x - a.x) / (b.x - a.x));
}

} // namespace angara::engine
