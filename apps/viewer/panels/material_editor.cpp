#include <algorithm>

#include "controller/materials.h"
#include "scene/fields.h"
#include "viewer/logic/patterns.h"
#include "viewer/panels/editors.h"
#include "viewer/panels/field_rows.h"

namespace angara::viewer {
namespace {

using namespace engine;

/// The others are the layers.
constexpr std::array main_inputs{Input::base_color,     Input::metallic, Input::roughness,    Input::specular,
                                 Input::specular_color, Input::ior,      Input::transmission, Input::emission,
                                 Input::opacity,        Input::normal};

Range range_of(Input input) {
    switch (input) {
    case Input::ior:
    case Input::iridescence_ior: return {1, 4};
    case Input::iridescence_thickness: return {0, 2000};
    case Input::anisotropy_rotation: return {-3.1416f, 3.1416f};
    default: return unit_range;
    }
}

Meaning meaning_of(const InputInfo& info) {
    if (info.input == Input::emission) return Meaning::light;
    return info.kind == InputKind::color ? Meaning::color : Meaning::number;
}

bool value_row(Form& form, const std::string& label, const InputInfo& info, InputSource& source) {
    if (info.input == Input::emission) return form.light(label, source.factor);
    if (info.kind == InputKind::color) return form.color(label, source.factor);
    if (info.kind == InputKind::vector && source.part != TexelPart::bump)
        return form.numbers(label, &source.factor.x, 3);
    if (!form.number(label, source.factor.x, source.texture ? Range{} : range_of(info.input))) return false;
    source.factor = vec3{source.factor.x};
    return true;
}

/// The button at the end of an input's row.
bool source_menu(Material& material, Input input, float size) {
    const InputSource source = material.source(input);
    const bool varies = source.graph || source.texture;
    const float side = ImGui::GetFrameHeight();
    ImGui::SameLine(ImGui::GetContentRegionMax().x - side);
    ImGui::PushStyleColor(ImGuiCol_Button, 0);
    if (ImGui::Button("##source", {side, side})) ImGui::OpenPopup("source");
    ImGui::PopStyleColor();
    const ImVec2 centre{ImGui::GetItemRectMin().x + side / 2, ImGui::GetItemRectMin().y + side / 2};
    ImGui::GetWindowDrawList()->AddCircleFilled(centre, 0.15f * side, varies ? colors::selection : colors::faint);
    tooltip("What feeds this input");
    if (!ImGui::BeginPopup("source")) return false;

    bool changed = ImGui::MenuItem("Constant", nullptr, !varies) && varies;
    if (changed) make_constant(material, input);
    ImGui::Separator();
    for (const auto& [pattern, name] : {std::pair{Pattern::checker, "Checker on the UVs"},
                                        {Pattern::solid_checker, "Checker in space"},
                                        {Pattern::noise, "Noise"}}) {
        if (!ImGui::MenuItem(name, nullptr, false, suits(pattern, input))) continue;
        apply_pattern(material, input, pattern, size);
        changed = true;
    }
    ImGui::EndPopup();
    return changed;
}

void input_rows(Form& form, Material& material, const InputInfo& info, float size) {
    const std::string label = title_of(info.name);
    ImGui::PushID(label.c_str());
    InputSource source = material.source(info.input);
    if (source.graph) {
        form.fact(label, title_of(info_of(source.graph->nodes[source.graph->output].op).name));
    } else if (value_row(form, label, info, source)) {
        // Only now, since naming a layer's input selects the larger kernel.
        material.inputs[info.input] = source;
        if (info.input == Input::opacity && material.alpha_mode == AlphaMode::opaque)
            material.alpha_mode = AlphaMode::blend;
    }
    form.note(label + " source", source_menu(material, info.input, size));

    ImGui::Indent();
    if (source.graph) {
        InputMap graph = *source.graph;
        if (graph_rows(form, graph, meaning_of(info)))
            material.inputs[info.input].graph = std::make_shared<const InputMap>(std::move(graph));
    } else if (source.texture) {
        const engine::Bitmap& bitmap = *source.texture->bitmap;
        const std::string name = std::filesystem::path{bitmap.name}.filename().string();
        form.fact("× texture", fmt::format("{} ({}×{})", name, bitmap.width, bitmap.height));
    }
    ImGui::Unindent();
    ImGui::PopID();
}

bool is_of_layers(const FieldInfo& field) { return field.name == "subsurface_radius"; }
bool is_of_solids(const FieldInfo& field) { return field.name == "priority"; }

void layer_rows(Form& form, Material& material, float size) {
    auto layers = material_inputs;
    std::ranges::sort(layers, {}, &InputInfo::name);
    for (const InputInfo& info : layers) {
        if (std::ranges::count(main_inputs, info.input) == 0) input_rows(form, material, info, size);
    }
    field_rows(form, material_fields, material, is_of_layers);
}

void behaviour_rows(Form& form, Material& material) {
    field_rows(form, material_fields, material, [&](const FieldInfo& field) {
        if (field.name == "alpha_cutoff") return material.alpha_mode == AlphaMode::mask;
        return !is_of_layers(field) && !is_of_solids(field);
    });
    form.presence("Solid", material.interior, {});
    if (!material.interior) return;
    medium_rows(form, *material.interior);
    field_rows(form, material_fields, material, is_of_solids);
}

} // namespace

void edit_material(Document& document, std::uint32_t material, float size) {
    edit_part(document, material_at(document.scene(), material), material, [&](Form& form, Material& edited) {
        form.margin = ImGui::GetFrameHeight() + ImGui::GetStyle().ItemInnerSpacing.x;
        for (const Input input : main_inputs)
            input_rows(form, edited, material_inputs.at(static_cast<std::size_t>(input)), size);
        if (section("Layers", false)) layer_rows(form, edited, size);
        form.margin = 0;
        if (section("Alpha and interior", false)) behaviour_rows(form, edited);
    });
}

} // namespace angara::viewer
