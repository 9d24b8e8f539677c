#include "controller/materials.h"
#include "viewer/logic/pose.h"
#include "viewer/panels/editors.h"

namespace angara::viewer {
namespace {

using namespace engine;

std::string material_label(const Document& document, const MeshPart& part) {
    return document.catalogue().materials[material_index(document.scene(), part)].name;
}

void choose_part(Form& form, Document& document, const Mesh& mesh) {
    std::uint32_t& chosen = document.selection->part;
    const std::string name = material_label(document, mesh.parts[chosen]);
    if (mesh.parts.size() == 1) return form.fact("Name", name);
    if (!begin_choice(form.row("Name"), name)) return;
    for (std::uint32_t part = 0; part < mesh.parts.size(); ++part) {
        const std::string label = fmt::format("{}##{}", material_label(document, mesh.parts[part]), part);
        if (ImGui::Selectable(label.c_str(), part == chosen)) chosen = part;
    }
    ImGui::EndCombo();
}

void describe_object(const Document& document, const Mesh& mesh) {
    const Selection& selection = *document.selection;
    const Identity& identity = document.catalogue().objects[selection.node][selection.instance];
    std::size_t triangles = 0;
    for (const MeshPart& part : mesh.parts) triangles += part.geometry->triangles.size();
    const std::size_t instances = document.scene().nodes[selection.node].instances.size();

    Form form;
    form.fact("Path", identity.name);
    form.fact("ID", std::to_string(identity.id));
    form.fact("Triangles",
              instances > 0 ? fmt::format("{} × {} instances", triangles, instances) : std::to_string(triangles));
}

void edit_surface(Document& document, std::uint32_t mesh_index) {
    const Mesh& mesh = document.scene().meshes[mesh_index];
    if (mesh.parts.empty() || !section("Material")) return;
    Form form;
    choose_part(form, document, mesh);
    const std::uint32_t material = material_index(document.scene(), mesh.parts[document.selection->part]);
    form.fact("ID", std::to_string(document.catalogue().materials[material].id));
    edit_material(document, material, max_component(document.catalogue().mesh_bounds[mesh_index].size()));
}

} // namespace

void edit_transform(Document& document, std::uint32_t node) {
    if (!section("Transform")) return;
    // Many angles make the same turn, so those that were typed stay for as long as they fit.
    static std::pair<dmat4, Pose> last{dmat4{1}, {}};
    const double reach = glm::length(document.viewpoint().pivot);
    edit_part(document, document.scene().nodes[node].transform, node, [&](Form& form, dmat4& transform) {
        if (transform != last.first) last = {transform, pose_of(transform)};
        Pose& pose = last.second;
        if (form.precise("Position", pose.position, 0.02 * reach, "%.3f")) transform[3] = {pose.position, 1};
        const bool turned = form.precise("Rotation", pose.degrees, 8, "%.1f°");
        const bool scaled = form.precise("Scale", pose.scale, 0.05 * std::max(glm::length(pose.scale), 1e-3), "%.3f");
        if (turned || scaled) transform = transform_of(pose);
        last.first = transform;
    });
}

void edit_selection(Document& document) {
    if (!document.selection) return hint("Click an object in the picture, or a name in the outliner.");
    const std::uint32_t index = document.selection->node;
    const Node& node = document.scene().nodes[index];
    heading(name_of(document.scene(), index));
    if (node.mesh) describe_object(document, document.scene().meshes[*node.mesh]);
    if (node.camera && document.scene().view != index && ImGui::Button("Look through")) document.look_through(index);
    edit_transform(document, index);
    if (node.camera) edit_camera(document, index);
    if (node.light) edit_lamp(document, *node.light);
    if (node.mesh) edit_surface(document, *node.mesh);
}

} // namespace angara::viewer
