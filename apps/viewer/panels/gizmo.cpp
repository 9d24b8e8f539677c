#include "viewer/panels/gizmo.h"

#include <algorithm>
#include <utility>

#include "viewer/logic/outlines.h"
#include "viewer/window/theme.h"

namespace angara::viewer {
namespace {

constexpr std::array<ImU32, 3> axis_colors{IM_COL32(236, 84, 92, 255), IM_COL32(132, 204, 72, 255),
                                           IM_COL32(72, 140, 244, 255)};
/// Keeps a line visible on a surface of its own colour.
constexpr ImU32 dark_edge = IM_COL32(0, 0, 0, 110);

ImVec2 point(const dvec2& at) { return {static_cast<float>(at.x), static_cast<float>(at.y)}; }
dvec2 mouse() { return {ImGui::GetMousePos().x, ImGui::GetMousePos().y}; }

/// From the world to the window.
struct Projector {
    Viewpoint view;
    FrameArea area;

    /// Nothing for a point behind the camera.
    std::optional<dvec2> operator()(const dvec3& position) const {
        const std::optional<dvec2> place = view.project(position);
        if (!place) return std::nullopt;
        return dvec2{area.point_of(*place).x, area.point_of(*place).y};
    }

    void draw(const Line& line, ImU32 color, float width) const {
        const std::optional<dvec2> from = (*this)(line.from), to = (*this)(line.to);
        if (from && to) ImGui::GetWindowDrawList()->AddLine(point(*from), point(*to), color, width);
    }
};

/// Something to take hold of.
struct Handle {
    std::optional<int> axis;
    dvec3 direction;
    /// In the window: the two ends of a shaft, or a ring.
    std::vector<dvec2> path;

    double distance_to(const dvec2& at) const {
        double least = HUGE_VAL;
        for (std::size_t i = 1; i < path.size(); ++i)
            least = std::min(least, distance_to_segment(at, path[i - 1], path[i]));
        return least;
    }
};

/// They leave the centre free, for orbiting and picking.
std::vector<Handle> handles_of(Tool tool, const Document& document, const Projector& project, const dvec3& centre) {
    const double reach = project.view.span_at(project.view.to_local(centre)) * em(4.5f) / project.area.size.y;
    std::vector<Handle> handles;
    const auto add = [&](std::optional<int> axis, const dvec3& direction, const std::vector<dvec3>& offsets) {
        Handle handle{axis, direction, {}};
        for (const dvec3& offset : offsets) {
            const std::optional<dvec2> at = project(centre + reach * offset);
            if (!at) return;
            handle.path.push_back(*at);
        }
        // A shaft that points at the camera cannot be dragged along.
        if (offsets.size() > 2 || glm::distance(handle.path[0], handle.path[1]) > em(1.2f))
            handles.push_back(std::move(handle));
    };
    const auto add_shaft = [&](int axis, const dvec3& direction) {
        add(axis, direction, {0.25 * direction, direction});
    };

    const glm::dmat3 world{1}, own{document.world_transform(document.selection->object)};
    for (int axis = 0; axis < 3; ++axis) {
        if (tool == Tool::move) add_shaft(axis, world[axis]);
        if (tool == Tool::turn) add(axis, world[axis], circle(world[(axis + 1) % 3], world[(axis + 2) % 3]));
        if (tool == Tool::size && axis < sizable_axes(document.scene(), document.selection->object))
            add_shaft(axis, glm::normalize(own[axis]));
    }
    const glm::dmat3& screen = project.view.axes;
    if (tool == Tool::size) add(std::nullopt, screen[0], circle(1.25 * screen[0], 1.25 * screen[1]));
    return handles;
}

const Handle* under_pointer(const std::vector<Handle>& handles) {
    const auto nearest = std::ranges::min_element(handles, {}, [](const Handle& h) { return h.distance_to(mouse()); });
    return nearest != handles.end() && nearest->distance_to(mouse()) < em(0.45f) ? &*nearest : nullptr;
}

void draw_corners(const Projector& project, const Corners& box) {
    for (int corner = 0; corner < 8; ++corner) {
        for (const int axis_bit : {1, 2, 4})
            project.draw({box[corner], glm::mix(box[corner], box[corner ^ axis_bit], 0.18)}, colors::selection,
                         em(1) / 12);
    }
}

/// `edge` widens it on all sides.
void draw_handle(const Handle& handle, Tool tool, ImU32 color, float edge) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (handle.path.size() > 2) {
        for (const dvec2& at : std::span{handle.path}.subspan(1)) list.PathLineTo(point(at));
        return list.PathStroke(color, ImDrawFlags_Closed, em(1) / 8 + 2 * edge);
    }
    const dvec2 tip = handle.path[1], ahead = glm::normalize(tip - handle.path[0]) * double{em(0.7f)};
    const dvec2 neck = tip - ahead, aside = 0.36 * dvec2{-ahead.y, ahead.x};
    list.AddLine(point(handle.path[0] - 0.5), point(neck - 0.5), color, em(1) / 7 + 2 * edge);
    std::vector<ImVec2> head{point(neck + aside), point(neck - aside), point(tip)};
    if (tool != Tool::move) head = {head[0], head[1], point(tip - aside), point(tip + aside)};
    const auto corners = static_cast<int>(head.size());
    if (edge > 0) return list.AddPolyline(head.data(), corners, color, ImDrawFlags_Closed, 2 * edge);
    list.AddConvexPolyFilled(head.data(), corners, color);
}

} // namespace

void draw_outlines(const Document& document, const FrameArea& area) {
    const Projector project{document.viewpoint(), area};
    for (const ObjectId object : outlined_objects(document)) {
        const bool is_selected = document.selection && document.selection->object == object;
        const ImU32 own = document.catalogue()[object].has_camera ? colors::camera : colors::lamp;
        const std::vector<Line> lines = outline_of(document, object);
        for (const Line& line : lines) project.draw(line, dark_edge, em(1) / 5);
        for (const Line& line : lines) project.draw(line, is_selected ? colors::selection : own, em(1) / 12);
    }
}

const std::optional<Box>& Gizmo::bounds(const Document& document) {
    const std::tuple state{document.selection->object, document.structure(), document.history().position(),
                           document.pose().time};
    if (std::exchange(bounds_of_, state) != state)
        bounds_ = document.picker().bounds(document.scene(), document.selection->object);
    return bounds_;
}

std::optional<dvec3> Gizmo::centre(const Document& document) {
    if (!document.selection || (document.selection->object == document.view() && !document.is_outside()))
        return std::nullopt;
    const std::optional<Box>& box = bounds(document);
    // The middle of a backdrop is far out of the frame, and its origin is under the subject.
    const bool is_set = std::ranges::count(document.catalogue().set_pieces, document.selection->object) > 0;
    const glm::dvec4 middle{box && !is_set ? 0.5 * (to_glm(box->low) + to_glm(box->high)) : dvec3{0}, 1};
    return document.world_transform(document.selection->object) * middle;
}

void Gizmo::draw(const Document& document, const FrameArea& area, bool is_hovered) {
    const std::optional<dvec3> middle = centre(document);
    if (!middle) return;
    const Projector project{document.viewpoint(), area};
    if (bounds_) {
        draw_corners(project, corners_of(*bounds_, document.world_transform(document.selection->object)));
    } else if (const std::optional<dvec2> at = project(*middle)) {
        ImGui::GetWindowDrawList()->AddCircle(point(*at), em(0.4f), colors::selection, 0, em(1) / 12);
    }
    const std::vector<Handle> handles = handles_of(tool, document, project, *middle);
    const Handle* hovered = is_hovered ? under_pointer(handles) : nullptr;
    for (const Handle& handle : handles) {
        const bool is_lit = grip_ ? grip_->axis == handle.axis : &handle == hovered;
        const ImU32 own = handle.axis ? axis_colors.at(*handle.axis) : colors::faint;
        draw_handle(handle, tool, dark_edge, em(1) / 16);
        draw_handle(handle, tool, is_lit ? IM_COL32_WHITE : own, 0);
    }
}

bool Gizmo::grab(const Document& document, const FrameArea& area) {
    const std::optional<dvec3> middle = centre(document);
    const Projector project{document.viewpoint(), area};
    const std::optional<dvec2> hub = middle ? project(*middle) : std::nullopt;
    if (!hub) return false;
    const std::vector<Handle> handles = handles_of(tool, document, project, *middle);
    const Handle* handle = under_pointer(handles);
    if (handle == nullptr) return false;
    const Ray line{*middle, handle->direction};
    const std::optional<double> start = nearest_along(line, project.view.ray(area.place_of(ImGui::GetMousePos())));
    if (!start && tool != Tool::turn) return false;
    grip_ = Grip{document.structure(), tool,          {document, document.selection->object}, handle->axis, line,
                 start.value_or(0),    mouse() - *hub};
    return true;
}

void Gizmo::drag(Document& document, const FrameArea& area) {
    if (!grip_ || grip_->structure != document.structure()) return;
    const Grip& grip = *grip_;
    const Projector project{document.viewpoint(), area};
    const Ray pointer = project.view.ray(area.place_of(ImGui::GetMousePos()));
    const dvec2 arm = mouse() - project(grip.line.origin).value_or(dvec2{0});
    if (grip.tool == Tool::turn) {
        // The window's Y points down, so this is clockwise. Seen from an axis's tip, it turns the other way.
        const double angle = std::atan2(grip.arm.x * arm.y - grip.arm.y * arm.x, glm::dot(grip.arm, arm));
        const bool sees_tip = glm::dot(grip.line.direction, project.view.eye - grip.line.origin) > 0;
        document.edit("Turn", grip.object.turned(grip.line.origin, grip.line.direction, sees_tip ? -angle : angle));
    } else if (!grip.axis) {
        document.edit("Size", grip.object.sized(glm::length(arm) / glm::length(grip.arm)));
    } else if (const std::optional<double> now = nearest_along(grip.line, pointer); now && grip.tool == Tool::move) {
        document.edit("Move", grip.object.moved(grip.line.direction * (*now - grip.start)));
    } else if (now) {
        document.edit("Size", grip.object.sized(*now / grip.start, grip.axis));
    }
}

} // namespace angara::viewer
