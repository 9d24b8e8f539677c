#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "viewer/logic/arranging.h"
#include "viewer/logic/decomposition.h"
#include "viewer/logic/material_library.h"
#include "viewer/panels/editors.h"

namespace angara::viewer {
namespace {

void choose_part(Form& form, Document& document, const std::vector<MeshPart>& parts) {
    const auto name_of = [&](std::size_t part) {
        return fmt::format("{}: {}", part + 1,
                           document.catalogue()[shown_material(document.scene(), parts[part])].label);
    };
    std::size_t& chosen = document.selection->part;
    if (parts.size() == 1 || !begin_choice(form.row("Part"), name_of(chosen))) return;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        if (ImGui::Selectable(name_of(part).c_str(), part == chosen)) chosen = part;
    }
    ImGui::EndCombo();
}

/// Offers the scene's materials and the library's for the selection. Returns whether one was assigned.
bool choose_material(Form& form, Document& document, std::optional<MaterialId> present) {
    if (!begin_choice(form.row("Assigned"), present ? document.catalogue()[*present].label : "To all below…"))
        return false;
    const LibraryMaterial* fresh = nullptr;
    std::optional<MaterialId> known;
    ImGui::TextDisabled("New, from the library");
    for (const LibraryMaterial& each : material_library()) {
        if (ImGui::Selectable((each.name + "##library").c_str())) fresh = &each;
    }
    ImGui::Separator();
    ImGui::TextDisabled("In the scene");
    for (const auto& [id, entry] : document.catalogue().materials) {
        if (ImGui::Selectable(entry.label.c_str(), id == present)) known = id;
    }
    ImGui::EndCombo();
    if (fresh != nullptr) assign_material(document, fresh->name, fresh->material);
    if (known) assign_material(document, *known);
    return fresh != nullptr || known;
}

void describe_object(const Document& document, const std::vector<MeshPart>& parts) {
    const Selection& selection = *document.selection;
    const Catalogue::ObjectEntry& object = document.catalogue()[selection.object];
    std::size_t triangles = 0, strands = 0, points = 0;
    for (const MeshPart& part : parts) {
        const MeshView mesh = part.mesh.view();
        triangles += mesh.triangles.size();
        strands += mesh.strand_sizes.size();
        if (mesh.strand_sizes.empty()) points += mesh.radii.size();
    }

    Form form;
    form.fact("Path", document.path_of(selection));
    form.fact("ID", std::to_string(object.aov_ids[selection.instance]));
    form.fact("Triangles", object.has_instances ? fmt::format("{} × {} instances", triangles, object.aov_ids.size())
                                                : std::to_string(triangles));
    if (strands > 0) form.fact("Strands", std::to_string(strands));
    if (points > 0) form.fact("Points", std::to_string(points));
}

void edit_surface(Document& document, const std::vector<MeshPart>& parts) {
    if (!section("Material")) return;
    Form form;
    if (parts.empty()) {
        choose_material(form, document, std::nullopt);
        return;
    }
    choose_part(form, document, parts);
    const MaterialId material = shown_material(document.scene(), parts[document.selection->part]);
    if (choose_material(form, document, material)) return;
    form.fact("ID", std::to_string(document.catalogue()[material].aov_id));
    const Box box = document.picker().mesh_bounds(document.scene(), document.selection->object).value_or(Box{});
    edit_material(document, material, max_component(from_glm(vec3{to_glm(box.high) - to_glm(box.low)})));
}

} // namespace

void edit_transform(Document& document, ObjectId object) {
    if (!section("Transform")) return;
    // Many angles make the same turn, so those that were typed stay for as long as they fit.
    static std::pair<dmat4, Decomposition> last{dmat4{1}, {}};
    const double reach = glm::length(document.viewpoint().pivot);
    // As fine for a gem as for a ship.
    const std::string format = fmt::format("%.{:.0f}f", std::clamp(3 - std::floor(std::log10(reach)), 0.0, 9.0));
    edit_part(document, document.scene().transform(object), object, [&](Form& form, Transform& edited) {
        dmat4 transform = to_glm(edited);
        if (transform != last.first) last = {transform, decompose(transform)};
        Decomposition& parts = last.second;
        if (form.precise("Position", parts.position, 0.02 * reach, format.c_str())) transform[3] = {parts.position, 1};
        const bool turned = form.precise("Rotation", parts.degrees, 8, "%.1f°");
        const bool scaled = form.precise("Scale", parts.scale, 0.05 * std::max(glm::length(parts.scale), 1e-3), "%.4g");
        if (turned || scaled) transform = compose(parts);
        last.first = transform;
        edited = from_glm(transform);
    });
}

void edit_selection(Document& document) {
    if (!document.selection)
        return hint("Click an object in the picture, or a name in the outliner. The menu Add has lamps and backdrops.");
    const Catalogue::ObjectEntry& object = document.catalogue()[document.selection->object];
    const std::vector<MeshPart> parts = document.scene().mesh_parts(object.id);
    heading(object.label);
    if (document.selection->instance < object.aov_ids.size()) describe_object(document, parts);
    if (object.has_camera && document.view() != object.id && ImGui::Button("Look through"))
        document.look_through(object.id);
    edit_transform(document, object.id);
    if (object.has_camera) edit_camera(document, object.id);
    if (object.has_light) edit_lamp(document, object.id);
    // Last, since assigning a material makes the catalogue anew.
    if (!parts.empty() || !object.children.empty()) edit_surface(document, parts);
}

} // namespace angara::viewer
