#include "viewer/logic/outlines.h"

#include <cmath>
#include <numbers>

#include <glm/trigonometric.hpp>

namespace angara::viewer {
namespace {

constexpr dvec3 x{1, 0, 0}, y{0, 1, 0}, ahead{0, 0, -1};

/// Collects lines that are given in an object's space.
struct Pen {
    dmat4 to_world;
    std::vector<Line>& lines;

    void line(const dvec3& from, const dvec3& to) const {
        lines.push_back({to_world * glm::dvec4{from, 1}, to_world * glm::dvec4{to, 1}});
    }
    void path(const std::vector<dvec3>& points, const dvec3& offset = dvec3{0}) const {
        for (std::size_t i = 1; i < points.size(); ++i) line(points[i - 1] + offset, points[i] + offset);
    }
    void arrow(double length) const {
        line(dvec3{0}, length * ahead);
        for (const dvec3& side : {x, -x, y, -y}) line(length * ahead, length * (0.85 * ahead + 0.05 * side));
    }
    void ball(double radius) const {
        path(circle(radius * x, radius * y));
        path(circle(radius * x, radius * ahead));
        path(circle(radius * y, radius * ahead));
    }
};

std::vector<dvec3> rectangle(double half_x, double half_y) {
    return {
        {-half_x, -half_y, 0}, {half_x, -half_y, 0}, {half_x, half_y, 0}, {-half_x, half_y, 0}, {-half_x, -half_y, 0}};
}

/// `scaled` draws in the lamp's own metres, and `symbol` in units of a symbol's size.
void draw_lamp(const Light& lamp, const Pen& scaled, const Pen& symbol) {
    const double radius = lamp.radius.value_or(0);
    switch (lamp.type) {
    case LightType::point:
    case LightType::sphere: return radius > 0 ? scaled.ball(radius) : symbol.ball(0.2);
    case LightType::rectangle: scaled.path(rectangle(lamp.size.x / 2, lamp.size.y / 2)); break;
    case LightType::disc: scaled.path(circle(radius * x, radius * y)); break;
    case LightType::sun:
        symbol.path(circle(0.25 * x, 0.25 * y));
        for (const dvec3& side : {x, -x, y, -y}) symbol.line(0.25 * side, 0.25 * side + 0.7 * ahead);
        break;
    case LightType::spot: {
        const double angle = glm::radians(lamp.outer_angle), rim = std::sin(angle);
        symbol.path(circle(rim * x, rim * y), std::cos(angle) * ahead);
        for (const dvec3& side : {x, -x, y, -y}) symbol.line(dvec3{0}, rim * side + std::cos(angle) * ahead);
        break;
    }
    }
    symbol.arrow(1.4);
}

void draw_camera(const Camera& camera, double aspect, const Pen& symbol, double symbol_size) {
    if (is_panorama(camera.projection)) {
        symbol.ball(0.4);
        return symbol.arrow(1.4);
    }
    const bool is_parallel = camera.projection == Projection::orthographic;
    const double half = is_parallel ? camera.height / symbol_size / 2 : std::tan(glm::radians(camera.fov) / 2);
    const std::vector<dvec3> frame = rectangle(half * aspect, half);
    symbol.path(frame, ahead);
    for (const dvec3& corner : std::span{frame}.first(4)) symbol.line(is_parallel ? corner : dvec3{0}, corner + ahead);
    // A triangle marks the top of its picture.
    symbol.path({-0.5 * half * x, 0.5 * half * y, 0.5 * half * x, -0.5 * half * x}, ahead + 1.1 * half * y);
}

bool is_shown(const Document& document, ObjectId object) {
    for (std::optional at = object; at; at = document.catalogue()[*at].parent) {
        if (document.scene().is_hidden(*at)) return false;
    }
    return object != document.view() || document.is_outside();
}

} // namespace

std::vector<dvec3> circle(const dvec3& first, const dvec3& second) {
    constexpr int segments = 32;
    std::vector<dvec3> points;
    for (int i = 0; i <= segments; ++i) {
        const double angle = 2 * std::numbers::pi * i / segments;
        points.push_back(std::cos(angle) * first + std::sin(angle) * second);
    }
    return points;
}

double distance_to_segment(const dvec2& point, const dvec2& from, const dvec2& to) {
    const dvec2 along = to - from;
    const double share = from == to ? 0 : glm::dot(point - from, along) / glm::dot(along, along);
    return glm::distance(point, from + along * std::clamp(share, 0.0, 1.0));
}

std::vector<ObjectId> outlined_objects(const Document& document) {
    // More would hide the picture, and overflow the 16-bit indices of ImGui's lines.
    constexpr std::size_t most = 48;
    std::vector<ObjectId> objects;
    for (const std::vector<ObjectId>* list : {&document.catalogue().cameras, &document.catalogue().lamps}) {
        for (const ObjectId object : *list) {
            const bool is_selected = document.selection && document.selection->object == object;
            if ((objects.size() < most || is_selected) && is_shown(document, object)) objects.push_back(object);
        }
    }
    return objects;
}

std::vector<Line> outline_of(const Document& document, ObjectId object) {
    const Viewpoint view = document.viewpoint();
    const dmat4 to_world = document.world_transform(object);
    const double size = 0.14 * std::abs(view.span_at(view.to_local(to_world[3])));
    std::vector<Line> lines;
    if (!(size > 0)) return lines;
    dmat4 symbol = Viewpoint{to_world, {}, 1, ahead}.pose();
    for (int axis = 0; axis < 3; ++axis) symbol[axis] *= size;

    if (const std::optional<Light> lamp = document.scene().light(object))
        draw_lamp(*lamp, {to_world, lines}, {symbol, lines});
    if (const std::optional<Camera> camera = document.scene().camera(object))
        draw_camera(camera->resolved(view.aspect), view.aspect, {symbol, lines}, size);
    return lines;
}

std::optional<ObjectId> pick_outline(const Document& document, const dvec2& place, double tolerance) {
    const Viewpoint view = document.viewpoint();
    const dvec2 to_heights{view.aspect, 1};
    std::optional<ObjectId> nearest;
    for (const ObjectId object : outlined_objects(document)) {
        for (const Line& line : outline_of(document, object)) {
            const std::optional<dvec2> from = view.project(line.from), to = view.project(line.to);
            if (!from || !to) continue;
            const double distance = distance_to_segment(place * to_heights, *from * to_heights, *to * to_heights);
            if (distance < tolerance) nearest = object;
            tolerance = std::min(tolerance, distance);
        }
    }
    return nearest;
}

} // namespace angara::viewer
