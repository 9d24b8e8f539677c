#include "viewer/panels/gizmo.h"

#include <algorithm>
#include <utility>

#include <glm/matrix.hpp>

#include "viewer/window/theme.h"

namespace angara::viewer {
namespace {

constexpr std::array<ImU32, 3> axis_colors{IM_COL32(236, 84, 92, 255), IM_COL32(132, 204, 72, 255),
                                           IM_COL32(72, 140, 244, 255)};

dvec3 axis_direction(int axis) { return glm::dmat3{1}[axis]; }
ImVec2 point(const vec2& at) { return {at.x, at.y}; }

struct Segment {
    vec2 from, to;

    float distance_to(const vec2& at) const {
        const vec2 along = to - from;
        return glm::distance(
            at, from + along * std::clamp(glm::dot(at - from, along) / glm::dot(along, along), 0.0f, 1.0f));
    }
};

/// In the window; nothing where an end is behind the camera.
std::optional<Segment> segment(const Viewpoint& view, const FrameArea& area, const dvec3& from, const dvec3& to) {
    const std::optional<dvec2> a = view.project(from), b = view.project(to);
    if (!a || !b) return std::nullopt;
    const ImVec2 start = area.point_of(*a), end = area.point_of(*b);
    return Segment{{start.x, start.y}, {end.x, end.y}};
}

/// They leave the centre free, for orbiting and picking. Nothing for one that points at the camera.
std::optional<Segment> arrow(const Viewpoint& view, const FrameArea& area, const dvec3& centre, int axis) {
    const dvec3 reach = axis_direction(axis) * (view.span_at(view.to_local(centre)) * em(4.5f) / area.size.y);
    const std::optional<Segment> shaft = segment(view, area, centre + 0.25 * reach, centre + reach);
    return shaft && glm::distance(shaft->from, shaft->to) > em(1.2f) ? shaft : std::nullopt;
}

std::optional<int> axis_under_pointer(const Viewpoint& view, const FrameArea& area, const dvec3& centre) {
    std::optional<int> nearest;
    float least = em(0.45f);
    for (int axis = 0; axis < 3; ++axis) {
        const std::optional<Segment> shaft = arrow(view, area, centre, axis);
        const float distance = shaft ? shaft->distance_to({ImGui::GetMousePos().x, ImGui::GetMousePos().y}) : least;
        if (distance < least) nearest = axis;
        least = std::min(least, distance);
    }
    return nearest;
}

void draw_corners(const Viewpoint& view, const FrameArea& area, const Corners& box) {
    for (int corner = 0; corner < 8; ++corner) {
        for (const int axis_bit : {1, 2, 4}) {
            const auto line = segment(view, area, box[corner], glm::mix(box[corner], box[corner ^ axis_bit], 0.18));
            if (line)
                ImGui::GetWindowDrawList()->AddLine(point(line->from), point(line->to), colors::selection, em(1) / 12);
        }
    }
}

void draw_arrow(const Segment& shaft, ImU32 color) {
    const vec2 ahead = glm::normalize(shaft.to - shaft.from) * em(0.7f), aside = 0.36f * vec2{-ahead.y, ahead.x};
    const vec2 neck = shaft.to - ahead;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddLine(point(shaft.from - 0.5f), point(neck - 0.5f), color, em(1) / 7);
    list.AddTriangleFilled(point(shaft.to), point(neck + aside), point(neck - aside), color);
}

} // namespace

const std::optional<Box>& Gizmo::bounds(const Document& document) {
    const std::tuple state{document.id(), document.selection->object, document.history().position()};
    if (std::exchange(bounds_of_, state) != state)
        bounds_ = document.picker().bounds(document.scene(), document.selection->object);
    return bounds_;
}

std::optional<dvec3> Gizmo::centre(const Document& document) {
    if (!document.selection || document.selection->object == document.view()) return std::nullopt;
    const std::optional<Box>& box = bounds(document);
    const glm::dvec4 middle{box ? 0.5 * (to_glm(box->low) + to_glm(box->high)) : dvec3{0}, 1};
    return document.world_transform(document.selection->object) * middle;
}

void Gizmo::draw(const Document& document, const FrameArea& area, bool is_hovered) {
    const std::optional<dvec3> middle = centre(document);
    if (!middle) return;
    const Viewpoint view = document.viewpoint();
    if (bounds_) {
        draw_corners(view, area, corners_of(*bounds_, document.world_transform(document.selection->object)));
    } else if (const std::optional<dvec2> place = view.project(*middle)) {
        ImGui::GetWindowDrawList()->AddCircle(area.point_of(*place), em(0.4f), colors::selection, 0, em(1) / 12);
    }
    const int lit = grip_ ? grip_->axis : is_hovered ? axis_under_pointer(view, area, *middle).value_or(-1) : -1;
    for (int axis = 0; axis < 3; ++axis) {
        if (const std::optional<Segment> shaft = arrow(view, area, *middle, axis))
            draw_arrow(*shaft, axis == lit ? IM_COL32_WHITE : axis_colors.at(axis));
    }
}

bool Gizmo::grab(const Document& document, const FrameArea& area) {
    const std::optional<dvec3> middle = centre(document);
    const Viewpoint view = document.viewpoint();
    const std::optional<int> axis = middle ? axis_under_pointer(view, area, *middle) : std::nullopt;
    if (!axis) return false;
    const Ray line{*middle, axis_direction(*axis)};
    const std::optional<double> start = nearest_along(line, view.ray(area.place_of(ImGui::GetMousePos())));
    if (!start) return false;
    const ObjectId object = document.selection->object;
    grip_ = Grip{document.id(), object, *axis, line, *start, to_glm(document.scene().transform(object))[3]};
    return true;
}

void Gizmo::drag(Document& document, const FrameArea& area) {
    if (!grip_ || grip_->document != document.id()) return;
    const Ray pointer = document.viewpoint().ray(area.place_of(ImGui::GetMousePos()));
    const std::optional<double> now = nearest_along(grip_->line, pointer);
    if (!now) return;
    const Scene& scene = document.scene();
    const glm::dmat3 to_parent = glm::inverse(glm::dmat3{document.world_transform(scene.parent(grip_->object))});
    dmat4 transform = to_glm(scene.transform(grip_->object));
    transform[3] = {grip_->position + to_parent * grip_->line.direction * (*now - grip_->start), 1};
    if (std::isfinite(glm::length(transform[3]))) document.edit("Move", {from_glm(transform), grip_->object});
}

} // namespace angara::viewer
