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
    ImGui::SetNextItemWidth(em(8));
    if (!ImGui::BeginCombo("##layer", name(live.layer), ImGuiComboFlags_HeightLargest)) return;
    for (const Layer& layer : live.layers()) {
        if (ImGui::Selectable(name(layer), layer == live.layer)) live.layer = layer;
    }
    ImGui::EndCombo();
}

void choose_look(Document& document) {
    float exposure = document.shot().output.exposure;
    int tonemap = static_cast<int>(document.shot().output.tonemap);
    field_label("Exposure");
    ImGui::SetNextItemWidth(em(3.6f));
    bool changed =
        ImGui::DragFloat("##exposure", &exposure, 0.3f / em(1), -30, 30, "%+.2f", ImGuiSliderFlags_AlwaysClamp);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(5.6f));
    changed |= ImGui::Combo("##tonemap", &tonemap, "Neutral\0AgX\0ACES\0sRGB\0");
    tooltip("Tone mapping");
    if (changed) document.set_look(exposure, static_cast<engine::Tonemap>(tonemap));
}

} // namespace

void draw_toolbar(Session& session) {
    LiveView& live = session.live();
    field_label("Show");
    choose_layer(live);
    next_group();
    choose_look(*session.document());
    next_group();
    ImGui::Checkbox(" Denoise", &live.denoise);
    next_group();
    ImGui::Checkbox(" Pause", &live.paused);
}

} // namespace angara::viewer
