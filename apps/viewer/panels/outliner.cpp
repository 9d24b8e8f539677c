#include "viewer/panels/outliner.h"

#include <algorithm>
#include <utility>

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include "viewer/logic/arranging.h"
#include "viewer/panels/form.h"

namespace angara::viewer {
namespace {

void draw_icon(const ObjectDescription& object, ImVec2 centre) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float radius = em(0.3f);
    if (object.has_camera) {
        const auto at = [&](float x, float y) { return ImVec2{centre.x + x * radius, centre.y + y * radius}; };
        list.AddRectFilled(at(-1.2f, -0.8f), at(0.5f, 0.8f), colors::camera, 0.3f * radius);
        list.AddTriangleFilled(at(0.2f, 0), at(1.3f, -0.8f), at(1.3f, 0.8f), colors::camera);
    } else if (object.has_light) {
        list.AddCircleFilled(centre, radius, colors::lamp);
    } else if (object.has_mesh) {
        list.AddNgonFilled(centre, 1.1f * radius, IM_COL32(150, 170, 200, 255), 4);
    } else {
        list.AddNgon(centre, 1.1f * radius, colors::faint, 4);
    }
}

void draw_eye(ImVec2 centre, bool is_closed) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float wide = em(0.45f), width = em(1) / 14;
    const ImVec2 left{centre.x - wide, centre.y}, right{centre.x + wide, centre.y};
    list.AddBezierQuadratic(left, {centre.x, centre.y + 1.2f * wide}, right, colors::text, width);
    if (is_closed) return;
    list.AddBezierQuadratic(left, {centre.x, centre.y - 1.2f * wide}, right, colors::text, width);
    list.AddCircleFilled(centre, 0.3f * wide, colors::text);
}

} // namespace

void Outliner::draw(Document& document, float room_below) {
    const float side = ImGui::GetFrameHeight(), gap = ImGui::GetStyle().ItemInnerSpacing.x;
    const bool can_clear = !search_.empty();
    if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(can_clear ? -side - gap : -FLT_MIN);
    rows_are_stale_ |= ImGui::InputTextWithHint("##search", "Search objects and materials", &search_,
                                                ImGuiInputTextFlags_AutoSelectAll);
    const bool entered = ImGui::IsItemDeactivated() && ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Enter));
    if (can_clear) {
        ImGui::SameLine(0, gap);
        if (ImGui::Button("×", {side, side})) {
            search_.clear();
            rows_are_stale_ = true;
            // So that the tree opens at what was found.
            selected_.reset();
        }
    }
    const bool reveal = follow(document);
    if (entered && !rows_.empty()) document.selection = Selection{rows_.front().object};

    ImGui::BeginChild("rows", {0, -room_below});
    const float height = ImGui::GetTextLineHeightWithSpacing();
    if (const auto row = reveal ? std::ranges::find(rows_, selected_, &OutlineRow::object) : rows_.end();
        row != rows_.end()) {
        const float top = height * (row - rows_.begin()) - ImGui::GetScrollY();
        if (top < 0 || top + height > ImGui::GetWindowHeight()) ImGui::SetScrollFromPosY(top);
    }
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rows_.size()), height);
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) draw_row(document, rows_[row]);
    }
    if (rows_.empty()) hint("Nothing has that name.");
    ImGui::EndChild();
}

bool Outliner::follow(const Document& document) {
    const Catalogue& catalogue = document.catalogue();
    if (std::exchange(document_, document.id()) != document.id()) {
        rows_are_stale_ = true;
        selected_.reset();
        if (std::exchange(object_count_, catalogue.all.size()) != catalogue.all.size()) {
            expanded_.clear();
            // Exporters wrap a model in a chain of groups.
            for (auto* level = &catalogue.roots; level->size() == 1; level = &catalogue[level->front()].children)
                expanded_.insert(level->front());
        }
    }
    rows_are_stale_ |= std::exchange(structure_, document.structure()) != document.structure();
    const bool is_new = document.selection && document.selection->object != selected_;
    selected_ = document.selection ? std::optional{document.selection->object} : std::nullopt;
    if (is_new) {
        for (auto above = catalogue[*selected_].parent; above; above = catalogue[*above].parent)
            expanded_.insert(*above);
    }
    if (std::exchange(rows_are_stale_, false) || is_new)
        rows_ = search_.empty() ? outline(catalogue, expanded_) : search(document.scene(), catalogue, search_);
    return is_new;
}

void Outliner::draw_row(Document& document, const OutlineRow& row) {
    const ImVec2 start = ImGui::GetCursorScreenPos();
    const float arrow = start.x + em(0.8f) * row.depth, icon = arrow + em(1);
    const float right = start.x + ImGui::GetContentRegionAvail().x;
    const Catalogue::ObjectEntry& entry = document.catalogue()[row.object];
    const bool folds = search_.empty() && !entry.children.empty();
    const bool is_selected = row.object == selected_, is_hidden = document.scene().is_hidden(row.object);
    const bool has_eye = entry.has_mesh || entry.has_light || !entry.children.empty();
    const float eye = right - em(1.3f);
    bool toggles = false;

    ImGui::PushID(static_cast<int>(row.object));
    ImGui::PushStyleColor(ImGuiCol_HeaderHovered, is_selected ? colors::accent : colors::field);
    if (ImGui::Selectable("##row", is_selected, ImGuiSelectableFlags_AllowDoubleClick)) {
        if (folds && ImGui::GetMousePos().x < icon) {
            if (expanded_.erase(row.object) == 0) expanded_.insert(row.object);
            rows_are_stale_ = true;
        } else if (has_eye && ImGui::GetMousePos().x > eye) {
            toggles = true;
        } else {
            document.selection = Selection{row.object};
            if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) document.frame_selection();
        }
    }
    ImGui::PopStyleColor();
    ImGui::PopID();

    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (folds) {
        const ImGuiDir direction = expanded_.contains(row.object) ? ImGuiDir_Down : ImGuiDir_Right;
        ImGui::RenderArrow(&list, {arrow, start.y + em(0.2f)}, colors::faint, direction, 0.6f);
    }
    draw_icon(entry, {icon + em(0.4f), start.y + 0.5f * em(1)});
    const bool shows_eye = has_eye && (is_hidden || ImGui::IsItemHovered());
    if (shows_eye) draw_eye({eye + em(0.6f), start.y + 0.5f * em(1)}, is_hidden);
    ImGui::PushStyleColor(ImGuiCol_Text, is_hidden ? colors::faint : colors::text);
    draw_clipped(entry.label, {icon + em(1.1f), start.y}, shows_eye ? eye : right);
    ImGui::PopStyleColor();
    // Last, since it makes the catalogue anew.
    if (toggles) toggle_hidden(document, row.object);
}

} // namespace angara::viewer
