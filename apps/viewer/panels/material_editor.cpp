#include <algorithm>

#include <fmt/core.h>

#include "angara/fields.h"
#include "angara/principled_volume.h"
#include "viewer/logic/patterns.h"
#include "viewer/panels/editors.h"
#include "viewer/panels/field_rows.h"

namespace angara::viewer {
namespace {

/// The others are the layers.
constexpr std::array<std::string_view, 10> main_inputs{"base_color",     "metallic", "roughness",    "specular",
                                                       "specular_color", "ior",      "transmission", "emission",
                                                       "opacity",        "normal"};

/// Sorted by name.
const std::vector<InputDescription>& all_inputs() {
    static const std::vector<InputDescription> sorted = [] {
        std::vector<InputDescription> inputs = list_material_inputs();
        std::ranges::sort(inputs, {}, &InputDescription::name);
        return inputs;
    }();
    return sorted;
}

Range range_of(std::string_view input) {
    if (input.ends_with("ior")) return {1, 4};
    if (input == "dispersion" || input == "weight") return {0, 4};
    if (input == "iridescence_thickness") return {0, 2000};
    if (input == "hair_offset") return {-1.5708f, 1.5708f};
    return input == "anisotropy_rotation" ? Range{-3.1416f, 3.1416f} : unit_range;
}

Meaning meaning_of(const InputDescription& input) {
    if (input.name == "emission") return Meaning::light;
    return input.kind == InputKind::color ? Meaning::color : Meaning::number;
}

bool factor_row(Form& form, const InputDescription& input, const std::optional<Texture>& texture, Vec3& factor) {
    const std::string label = title_of(input.name);
    if (input.name == "emission") return form.light(label, factor);
    if (input.kind == InputKind::color) return form.color(label, factor);
    if (input.kind == InputKind::vector && !(texture && texture->part == TexelPart::bump))
        return form.vector(label, factor);
    if (!form.number(label, factor.x, texture ? Range{} : range_of(input.name))) return false;
    factor = grey(factor.x);
    return true;
}

/// The button at the end of an input's row.
bool source_menu(Form& form, Material& material, const InputDescription& input, float size) {
    const bool varies = !material.value(input.name);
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
    if (changed) form.attempt([&] { make_constant(material, input); });
    if (ImGui::MenuItem("Image…")) form.wants_image = input.name;
    ImGui::Separator();
    for (const auto& [pattern, name] : {std::pair{Pattern::checker, "Checker on the UVs"},
                                        {Pattern::solid_checker, "Checker in space"},
                                        {Pattern::noise, "Noise"}}) {
        if (!ImGui::MenuItem(name, nullptr, false, suits(pattern, input))) continue;
        form.attempt([&, chosen = pattern] { apply_pattern(material, input, chosen, size); });
        changed = true;
    }
    ImGui::EndPopup();
    return changed;
}

void input_rows(Form& form, Material& material, const InputDescription& input, float size) {
    const std::string label = title_of(input.name);
    ImGui::PushID(label.c_str());
    std::optional<InputMap> graph = material.input_map(input.name);
    const std::optional<Texture> texture = material.texture(input.name);
    if (graph) {
        form.fact(label, title_of(graph->nodes[graph->output].kind));
    } else if (Vec3 factor = material.factor(input.name); factor_row(form, input, texture, factor)) {
        // Only now, since naming a layer's input selects the larger kernel.
        form.attempt([&] { material.set_factor(input.name, factor); });
        let_opacity_blend(material, input);
    }
    form.note(label + " source", source_menu(form, material, input, size));

    ImGui::Indent();
    if (graph) {
        if (graph_rows(form, *graph, meaning_of(input))) form.attempt([&] { replace_graph(material, input, *graph); });
    } else if (texture) {
        const Bitmap& bitmap = texture->bitmap;
        const std::string name = std::filesystem::path{bitmap.name()}.filename().string();
        form.fact("× texture", fmt::format("{} ({}×{})", name, bitmap.width(), bitmap.height()));
    }
    ImGui::Unindent();
    ImGui::PopID();
}

/// A row for each field that has a label and that `is_shown` accepts.
template <typename Filter>
void material_rows(Form& form, Material& material, const Filter& is_shown) {
    for (const FieldInfo& field : Material::fields()) {
        if (field.control.label.empty() || !is_shown(field)) continue;
        FieldValue value = material.field(field.name);
        if (field_row(form, field, value)) form.attempt([&] { material.set_field(field.name, value); });
    }
}

bool is_of_layers(const FieldInfo& field) { return field.name == "subsurface_radius"; }
bool is_of_solids(const FieldInfo& field) { return field.name == "priority"; }

void layer_rows(Form& form, Material& material, float size) {
    for (const InputDescription& input : all_inputs()) {
        if (std::ranges::count(main_inputs, input.name) == 0) input_rows(form, material, input, size);
    }
    material_rows(form, material, is_of_layers);
}

void all_input_rows(Form& form, Material& material, float size) {
    form.margin = ImGui::GetFrameHeight() + ImGui::GetStyle().ItemInnerSpacing.x;
    for (const std::string_view name : main_inputs)
        input_rows(form, material, *std::ranges::find(all_inputs(), name, &InputDescription::name), size);
    if (section("Layers", false)) layer_rows(form, material, size);
    form.margin = 0;
}

void behaviour_rows(Form& form, Material& material) {
    material_rows(form, material, [&](const FieldInfo& field) {
        if (field.name == "alpha_cutoff") return material.alpha_mode() == AlphaMode::mask;
        return !is_of_layers(field) && !is_of_solids(field);
    });
    std::optional<Medium> interior = material.interior();
    bool changed = form.presence("Solid", interior, {});
    if (interior) changed |= field_rows(form, medium_fields, *interior);
    if (changed) form.attempt([&] { material.set_interior(interior); });
    if (interior) material_rows(form, material, is_of_solids);
}

/// The inputs that no graph feeds.
void volume_rows(Form& form, Material& material, PrincipledVolume volume) {
    const auto is_constant = [&](const FieldInfo& field) { return !volume.graphs.contains(std::string{field.name}); };
    if (field_rows(form, volume_fields, volume, is_constant)) form.attempt([&] { material.set_volume(volume); });
}

} // namespace

void edit_material(Document& document, MaterialId material, float size) {
    edit_part(document, document.scene().material(material), material, [&](Form& form, Material& edited) {
        if (const auto volume = edited.volume(); volume && section("Volume", true)) volume_rows(form, edited, *volume);
        if (std::optional<InputMap> surface = edited.surface()) {
            form.fact("Surface", title_of(surface->nodes[surface->output].kind));
            if (graph_rows(form, *surface, Meaning::number)) form.attempt([&] { edited.set_surface(surface); });
        } else {
            all_input_rows(form, edited, size);
        }
        if (section("Alpha and interior", false)) behaviour_rows(form, edited);
    });
}

} // namespace angara::viewer
