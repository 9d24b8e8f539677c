#include <algorithm>
#include <array>
#include <cmath>

#include "angara/fields.h"
#include "viewer/panels/bars.h"
#include "viewer/panels/form.h"

namespace angara::viewer {
namespace {

void field_label(const char* text) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled("%s", text);
    ImGui::SameLine();
}

void next_group() { ImGui::SameLine(0, em(1)); }

void choose_layer(LiveView& live) {
    const auto name = [](const Layer& layer) { return layer.view.empty() ? "Picture" : layer.view.c_str(); };
    ImGui::SetNextItemWidth(em(7));
    if (!begin_choice("##layer", name(live.layer))) return;
    for (const Layer& layer : live.layers()) {
        if (ImGui::Selectable(name(layer), layer == live.layer)) live.layer = layer;
    }
    ImGui::EndCombo();
}

void choose_look(Document& document) {
    float exposure = document.look().exposure;
    auto tonemap = static_cast<int>(std::ranges::find(tonemap_names, document.look().tonemap) - tonemap_names.begin());
    field_label("Exposure");
    ImGui::SetNextItemWidth(em(3.6f));
    bool changed =
        ImGui::DragFloat("##exposure", &exposure, 0.3f / em(1), -30, 30, "%+.2f", ImGuiSliderFlags_AlwaysClamp);
    next_group();
    field_label("Tone");
    ImGui::SetNextItemWidth(em(5.6f));
    changed |= choose("##tonemap", tonemap,
                      std::array{"Neutral", "AgX", "ACES", "sRGB", "Product", "Product, rough", "Product, matte"});
    if (changed && std::isfinite(exposure)) document.set_look({exposure, std::string{tonemap_names.at(tonemap)}});
}

void switch_button(const char* label, bool& is_on) {
    if (colored_button(label, is_on ? colors::accent : colors::field, 4.2f)) is_on = !is_on;
}

} // namespace

void draw_toolbar(Application& app) {
    LiveView& live = app.live();
    field_label("Show");
    choose_layer(live);
    next_group();
    choose_look(*app.document());
    next_group();
    switch_button("Denoise", live.denoise);
    ImGui::SameLine();
    switch_button("Pause", live.paused);
}

} // namespace angara::viewer
