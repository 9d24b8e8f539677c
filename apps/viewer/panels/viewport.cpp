#include "viewer/panels/viewport.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <GLFW/glfw3.h>

#include "viewer/logic/outlines.h"
#include "viewer/window/theme.h"

namespace angara::viewer {
namespace {

/// Radians, and doublings of size, for a drag across one line of text.
constexpr double turn_rate = 0.1, dolly_rate = 0.1;
constexpr double wheel_step = 1.15;

constexpr std::array<std::pair<int, dvec3>, 6> flying_keys{{{GLFW_KEY_W, {0, 0, -1}},
                                                            {GLFW_KEY_S, {0, 0, 1}},
                                                            {GLFW_KEY_A, {-1, 0, 0}},
                                                            {GLFW_KEY_D, {1, 0, 0}},
                                                            {GLFW_KEY_Q, {0, -1, 0}},
                                                            {GLFW_KEY_E, {0, 1, 0}}}};

FrameArea fit_frame(ImVec2 corner, ImVec2 room, double aspect) {
    const double height = std::min<double>(room.y, room.x / aspect);
    const dvec2 size = glm::max(glm::round(dvec2{height * aspect, height}), 1.0);
    return {glm::floor(dvec2{corner.x, corner.y} + 0.5 * (dvec2{room.x, room.y} - size)), size};
}

void draw_checkerboard(ImVec2 low, ImVec2 high) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(low, high, IM_COL32(92, 92, 92, 255));
    // Few enough for ImGui's 16-bit indices.
    const float side = std::max(em(0.8f), std::ceil(std::max(high.x - low.x, high.y - low.y) / 100));
    for (int row = 0; low.y + row * side < high.y; ++row) {
        for (int column = row % 2; low.x + column * side < high.x; column += 2) {
            const ImVec2 start{low.x + column * side, low.y + row * side};
            const ImVec2 end{std::min(start.x + side, high.x), std::min(start.y + side, high.y)};
            list.AddRectFilled(start, end, IM_COL32(118, 118, 118, 255));
        }
    }
}

void draw_invitation(ImVec2 corner, ImVec2 room, const std::string& text) {
    const ImVec2 size = ImGui::CalcTextSize(text.c_str());
    const ImVec2 start{std::floor(corner.x + (room.x - size.x) / 2), std::floor(corner.y + (room.y - size.y) / 2)};
    ImGui::GetWindowDrawList()->AddText(start, colors::faint, text.c_str());
}

} // namespace

void Viewport::draw(Application& app, ImVec2 size, bool has_keyboard) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::InvisibleButton("picture", size,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    Document* document = app.document();
    pointer_.reset();
    if (document == nullptr) {
        const std::string activity = app.background().activity();
        return draw_invitation(corner, size,
                               activity.empty() ? "Drop a model here, or open one with Ctrl+O" : activity + "…");
    }
    area_ = fit_frame(corner, size, document->aspect());
    if (ImGui::IsItemHovered()) pointer_ = area_.place_of(ImGui::GetMousePos());
    if (tool() == Tool::aim && !can_aim(*document)) tool() = Tool::move;
    follow_mouse(*document);
    fly(*document, has_keyboard);

    draw_picture(app);
    // Lines must not run over the strips above and below.
    ImGui::PushClipRect(corner, {corner.x + size.x, corner.y + size.y}, true);
    if (shows_outlines) {
        draw_outlines(*document, area_);
        gizmo_.draw(*document, area_, pointer_ && drag_ == Drag::none);
    }
    ImGui::PopClipRect();
    if (const auto place = focus_ ? document->viewpoint().project(*focus_) : std::nullopt)
        ImGui::GetWindowDrawList()->AddCircle(area_.point_of(*place), em(0.5f), IM_COL32_WHITE, 0, em(1) / 10);
}

void Viewport::draw_picture(Application& app) {
    const ImVec2 low = area_.point_of({0, 0}), high = area_.point_of({1, 1});
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const std::optional<DisplayImage> picture = app.live().picture();
    if (!picture) return list.AddRectFilled(low, high, IM_COL32_BLACK);

    draw_checkerboard(low, high);
    list.AddImage(texture_.of(*picture, (high.x - low.x) * ImGui::GetIO().DisplayFramebufferScale.x), low, high);
}

Viewport::Drag Viewport::drag_for_press(const Document& document) {
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) return io.KeyAlt ? Drag::dolly : Drag::look;
    if (ImGui::IsMouseDown(ImGuiMouseButton_Middle) || io.KeyShift) return Drag::pan;
    if (io.KeyCtrl) return Drag::dolly;
    return !io.KeyAlt && shows_outlines && gizmo_.grab(document, area_) ? Drag::handle : Drag::orbit;
}

void Viewport::click(Document& document, const dvec2& place) {
    const bool is_in_frame = glm::clamp(place, 0.0, 1.0) == place;
    if (tool() == Tool::aim) {
        if (is_in_frame && aim_selection(document, place)) tool() = Tool::move;
    } else if (const auto lined =
                   shows_outlines ? pick_outline(document, place, em(0.35f) / area_.size.y) : std::nullopt) {
        document.selection = Selection{*lined};
    } else {
        const std::optional<Hit> hit = is_in_frame ? document.pick(place) : std::nullopt;
        document.selection = hit ? std::optional{hit->what} : std::nullopt;
    }
}

void Viewport::follow_mouse(Document& document) {
    const ImGuiIO& io = ImGui::GetIO();
    const dvec2 place = area_.place_of(io.MousePos);
    if (ImGui::IsItemActivated()) {
        drag_ = drag_for_press(document);
        is_click_ = ImGui::IsMouseDown(ImGuiMouseButton_Left);
        focus_.reset();
        if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
            if (const std::optional<Hit> hit = document.focus(place)) focus_ = hit->point;
        }
    }
    if (ImGui::IsMouseDragging(ImGuiMouseButton_Left, em(0.25f))) is_click_ = false;
    if (drag_ != Drag::none && !ImGui::IsItemActive()) {
        if (std::exchange(is_click_, false)) click(document, place);
        drag_ = Drag::none;
        gizmo_.release();
    }

    const dvec2 step{io.MouseDelta.x, io.MouseDelta.y}, lines = step / double{em(1)};
    const Drag drag = is_click_ || step == dvec2{0} ? Drag::none : drag_;
    const float wheel = pointer_ ? io.MouseWheel : 0;
    if (drag == Drag::handle) return gizmo_.drag(document, area_);
    if (drag == Drag::none && wheel == 0) return;

    Viewpoint view = document.viewpoint();
    if (drag == Drag::orbit) view.orbit(turn_rate * lines);
    // The picture moves about as far as the pointer, whatever the lens.
    if (drag == Drag::look) view.look_around(std::min(view.span_at({0, 0, -1}), 1.5) * step / area_.size.y);
    if (drag == Drag::pan) view.pan(step / area_.size.y);
    if (drag == Drag::dolly) view.zoom(std::exp2(dolly_rate * (lines.x - lines.y)));
    if (wheel != 0) view.zoom(std::pow(wheel_step, wheel));
    document.steer(view);
}

void Viewport::fly(Document& document, bool has_keyboard) {
    const ImGuiIO& io = ImGui::GetIO();
    // The time before the first frame of a flight was spent at rest.
    const double seconds = is_flying() ? std::min(io.DeltaTime, 0.1f) : 1.0 / 60;
    dvec3 direction{0};
    for (const auto& [key, way] : flying_keys) {
        if (has_keyboard && !io.KeyCtrl && ImGui::IsKeyPressed(key, false)) flying_.insert(key);
        if (!ImGui::IsKeyDown(key)) flying_.erase(key);
        if (flying_.contains(key)) direction += way;
    }
    if (direction == dvec3{0}) return;
    Viewpoint view = document.viewpoint();
    view.fly(direction * seconds * (io.KeyShift ? 2.0 : 0.5));
    document.steer(view);
}

} // namespace angara::viewer
