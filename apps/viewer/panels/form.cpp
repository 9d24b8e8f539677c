#include "viewer/panels/form.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include <glm/gtc/color_space.hpp>
#include <imgui_internal.h>

namespace angara::viewer {
namespace {

constexpr float label_width = 8.2f;
constexpr float srgb_exponent = 2.4f;

/// Of a drag, for each pixel. Without an upper end it grows with the value.
float drag_speed(float value, const Range& range) {
    const float span = range.high - range.low;
    return (span < 1e6f ? span : 2 * std::max(std::abs(value), range.fine)) / em(12);
}

bool swatch(const std::string& id, vec3& linear, float width) {
    vec3 encoded = glm::convertLinearToSRGB(linear, srgb_exponent);
    const ImVec4 shown{encoded.r, encoded.g, encoded.b, 1};
    constexpr int plain = ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop;
    if (ImGui::ColorButton(id.c_str(), shown, plain, {width, 0})) ImGui::OpenPopup(id.c_str());
    if (!ImGui::BeginPopup(id.c_str())) return false;

    ImGui::PushItemWidth(em(13));
    constexpr int picker = ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                           ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions;
    bool changed = ImGui::ColorPicker3("##picker", &encoded.r, picker);
    if (changed) linear = glm::convertSRGBToLinear(encoded, srgb_exponent);
    changed |= ImGui::DragFloat3("##linear", &linear.r, 0.004f, 0, 1, "%.3f", ImGuiSliderFlags_AlwaysClamp);
    ImGui::TextDisabled("Linear red, green and blue");
    ImGui::PopItemWidth();
    ImGui::EndPopup();
    return changed;
}

/// Shows how far a value has come in its range, behind the field that follows.
void draw_gauge(float share) {
    const ImVec2 low = ImGui::GetCursorScreenPos(),
                 high{low.x + ImGui::CalcItemWidth(), low.y + ImGui::GetFrameHeight()};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float rounding = ImGui::GetStyle().FrameRounding;
    list.AddRectFilled(low, high, colors::field, rounding);
    list.PushClipRect(low, {glm::mix(low.x, high.x, std::clamp(share, 0.0f, 1.0f)), high.y}, true);
    list.AddRectFilled(low, high, colors::gauge, rounding);
    list.PopClipRect();
}

/// On one line, which ends in dots where it is too long.
void clipped_text(const std::string& text, float width) {
    const ImVec2 low = ImGui::GetCursorScreenPos();
    draw_clipped(text, {low.x, low.y + ImGui::GetStyle().FramePadding.y}, low.x + width);
    ImGui::Dummy({width, ImGui::GetFrameHeight()});
    if (ImGui::CalcTextSize(text.c_str()).x > width) tooltip(text);
}

} // namespace

bool begin_choice(const std::string& id, const std::string& chosen) {
    const ImVec2 low = ImGui::GetCursorScreenPos();
    const float arrow = low.x + ImGui::CalcItemWidth() - em(1.25f);
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    // ImGui's own arrow is as tall as the field. The list is another window, so this one's is kept.
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const bool is_open =
        ImGui::BeginCombo(id.c_str(), "", ImGuiComboFlags_NoArrowButton | ImGuiComboFlags_HeightLargest);
    const ImVec4 room{low.x, low.y, arrow, low.y + ImGui::GetFrameHeight()};
    list.AddText(nullptr, 0, {low.x + padding.x, low.y + padding.y}, colors::text, chosen.c_str(), nullptr, 0, &room);
    ImGui::RenderArrow(&list, {arrow, low.y + padding.y + em(0.2f)}, colors::faint, ImGuiDir_Down, 0.6f);
    return is_open;
}

bool choose(const std::string& id, int& index, std::span<const char* const> names) {
    if (!begin_choice(id, names[index])) return false;
    const int before = index;
    for (int item = 0; item < std::ssize(names); ++item) {
        if (ImGui::Selectable(names[item], item == before)) index = item;
    }
    ImGui::EndCombo();
    return index != before;
}

std::string Form::row(const std::string& label) {
    const float column = std::max(em(label_width), 0.38f * ImGui::GetWindowWidth());
    ImGui::PushStyleColor(ImGuiCol_Text, IM_COL32(184, 184, 184, 255));
    clipped_text(label, std::max(column - ImGui::GetCursorPosX(), em(2)));
    ImGui::PopStyleColor();
    ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
    ImGui::SetNextItemWidth(std::max(ImGui::GetContentRegionAvail().x - margin, em(2)));
    return "##" + label;
}

bool Form::note(const std::string& label, bool changed) {
    if (changed) changed_ = label;
    return changed;
}

bool Form::number(const std::string& label, float& value, const Range& range, const char* format) {
    const std::string id = row(label);
    const bool has_gauge = range.high - range.low < 1e6f;
    if (has_gauge) {
        draw_gauge((value - range.low) / (range.high - range.low));
        ImGui::PushStyleColor(ImGuiCol_FrameBg, 0);
        ImGui::PushStyleColor(ImGuiCol_FrameBgHovered, IM_COL32(255, 255, 255, 16));
        ImGui::PushStyleColor(ImGuiCol_FrameBgActive, IM_COL32(255, 255, 255, 16));
    }
    const bool changed = ImGui::DragFloat(id.c_str(), &value, drag_speed(value, range), range.low, range.high, format,
                                          ImGuiSliderFlags_AlwaysClamp);
    if (has_gauge) ImGui::PopStyleColor(3);
    return note(label, changed);
}

bool Form::angle(const std::string& label, double& degrees, const Range& range) {
    auto value = static_cast<float>(degrees);
    if (!number(label, value, range, "%.1f°")) return false;
    degrees = value;
    return true;
}

bool Form::numbers(const std::string& label, float* values, int count, const Range& range) {
    float largest = 0;
    for (int i = 0; i < count; ++i) largest = std::max(largest, std::abs(values[i]));
    return note(label,
                ImGui::DragScalarN(row(label).c_str(), ImGuiDataType_Float, values, count, drag_speed(largest, range),
                                   &range.low, &range.high, "%.4g", ImGuiSliderFlags_AlwaysClamp));
}

bool Form::precise(const std::string& label, dvec3& value, float speed, const char* format) {
    constexpr double low = -1e15, high = 1e15;
    return note(label,
                ImGui::DragScalarN(row(label).c_str(), ImGuiDataType_Double, &value.x, 3, speed / em(1), &low, &high,
                                   format, ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat));
}

bool Form::integers(const std::string& label, int* values, int count, int low, int high) {
    const float speed = std::max(values[0], 16) / em(12);
    return note(label, ImGui::DragScalarN(row(label).c_str(), ImGuiDataType_S32, values, count, speed, &low, &high,
                                          "%d", ImGuiSliderFlags_AlwaysClamp));
}

bool Form::color(const std::string& label, Vec3& value) {
    const std::string id = row(label);
    vec3 linear = to_glm(value);
    const bool changed = swatch(id, linear, ImGui::CalcItemWidth());
    value = from_glm(linear);
    return note(label, changed);
}

bool Form::vector(const std::string& label, Vec3& value) {
    vec3 components = to_glm(value);
    const bool changed = numbers(label, &components.x, 3);
    value = from_glm(components);
    return changed;
}

bool Form::light(const std::string& label, Vec3& value) {
    const std::string id = row(label);
    const float width = ImGui::CalcItemWidth(), swatch_width = std::floor(0.4f * width);
    // Split anew in each frame, a colour would jump back to full brightness, and be lost at a strength of 0.
    static std::unordered_map<ImGuiID, std::pair<vec3, float>> splits;
    auto& [tint, strength] = splits.try_emplace(ImGui::GetID(id.c_str()), vec3{1}, 0).first->second;
    if (tint * strength != to_glm(value)) {
        strength = max_component(value);
        tint = strength > 0 ? to_glm(value) / strength : vec3{1};
    }

    bool changed = swatch(id, tint, swatch_width);
    if (changed && strength == 0) strength = 1;
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
    ImGui::SameLine(0, gap);
    ImGui::SetNextItemWidth(width - swatch_width - gap);
    changed |= ImGui::DragFloat((id + " strength").c_str(), &strength, drag_speed(strength, {.fine = 0.5f}), 0, 1e30f,
                                "%.4g", ImGuiSliderFlags_AlwaysClamp);
    if (changed) value = from_glm(tint * strength);
    return note(label, changed);
}

bool Form::toggle(const std::string& label, bool& value) {
    const std::string id = row(label);
    ImGui::PushStyleColor(ImGuiCol_FrameBg, value ? colors::gauge : colors::bar);
    ImGui::PushStyleColor(ImGuiCol_Border, IM_COL32(96, 96, 96, 255));
    ImGui::PushStyleVar(ImGuiStyleVar_FrameBorderSize, value ? 0 : em(0.06f));
    const bool changed = ImGui::Checkbox(id.c_str(), &value);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
    return note(label, changed);
}

bool Form::button(const std::string& label, const std::string& text) {
    const std::string id = row(label);
    return ImGui::Button((text + id).c_str(), {ImGui::CalcItemWidth(), 0});
}

void Form::fact(const std::string& label, const std::string& text) {
    row(label);
    clipped_text(text, ImGui::CalcItemWidth());
    if (ImGui::IsItemClicked()) ImGui::SetClipboardText(text.c_str());
}

bool section(const char* title, bool starts_open) {
    ImGui::Spacing();
    const ImVec2 start{ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y + ImGui::GetStyle().FramePadding.y};
    // ImGui's own arrow is as tall as the text, so both are hidden and drawn anew.
    ImGui::PushStyleColor(ImGuiCol_Text, 0);
    ImGui::PushStyleColor(ImGuiCol_Header, IM_COL32(48, 48, 48, 255));
    const bool is_open = ImGui::CollapsingHeader(title, starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    ImGui::PopStyleColor(2);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    ImGui::RenderArrow(&list, {start.x + em(0.2f), start.y + em(0.2f)}, colors::faint,
                       is_open ? ImGuiDir_Down : ImGuiDir_Right, 0.6f);
    list.AddText(heading_font(), 0, {start.x + em(1.3f), start.y}, colors::text, title);
    return is_open;
}

void heading(std::string_view text) {
    ImGui::PushFont(heading_font());
    ImGui::TextUnformatted(text.data(), text.data() + text.size());
    ImGui::PopFont();
}

void hint(const std::string& text) {
    ImGui::PushStyleColor(ImGuiCol_Text, colors::faint);
    ImGui::TextWrapped("%s", text.c_str());
    ImGui::PopStyleColor();
}

void draw_clipped(const std::string& text, ImVec2 start, float right) {
    ImGui::RenderTextEllipsis(ImGui::GetWindowDrawList(), start, {right, start.y + ImGui::GetFrameHeight()}, right,
                              right, text.data(), text.data() + text.size(), nullptr);
}

void tooltip(const std::string& text) {
    if (ImGui::IsItemHovered() && !ImGui::IsItemActive()) ImGui::SetTooltip("%s", text.c_str());
}

bool colored_button(const char* label, ImU32 color, float width) {
    const ImVec4 base = ImGui::ColorConvertU32ToFloat4(color);
    ImGui::PushStyleColor(ImGuiCol_Button, base);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, {base.x + 0.08f, base.y + 0.08f, base.z + 0.08f, 1});
    const bool pressed = ImGui::Button(label, {em(width), 0});
    ImGui::PopStyleColor(2);
    return pressed;
}

std::string title_of(std::string_view name) {
    std::string title{name};
    std::ranges::replace(title, '_', ' ');
    if (!title.empty() && title[0] >= 'a' && title[0] <= 'z') title[0] = static_cast<char>(title[0] - 'a' + 'A');
    for (const auto& [word, written] : {std::pair{"color", "colour"}, {"Ior", "IOR"}, {" ior", " IOR"}}) {
        if (title.ends_with(word)) title.replace(title.rfind(word), std::string::npos, written);
    }
    return title;
}

} // namespace angara::viewer
