#include "scene/fields.h"
#include "viewer/panels/editors.h"
#include "viewer/panels/field_rows.h"

namespace angara::viewer {

using namespace engine;
// The public headers have types of the same names.
using engine::Camera;

void edit_camera(Document& document, std::uint32_t node) {
    if (!section("Lens")) return;
    const std::uint32_t index = *document.scene().nodes[node].camera;
    edit_part(document, document.scene().cameras[index], index, [&](Form& form, Camera& camera) {
        const bool was_pinhole = camera.aperture_radius == 0;
        field_rows(form, camera_parameters, camera, [&](const FieldInfo& field) {
            return field.is_used_by(camera.projection) && !(was_pinhole && field.name == "focus_distance");
        });
        const bool opened = was_pinhole && camera.aperture_radius > 0;
        const auto subject = static_cast<float>(-document.viewpoint().pivot.z);
        if (opened && node == document.scene().view && subject > 0) camera.focus_distance = subject;
    });
}

void edit_view(Document& document) {
    const Scene& scene = document.scene();
    if (begin_choice(Form{}.row("Look through"), name_of(scene, *scene.view))) {
        for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
            if (!scene.nodes[node].camera) continue;
            const std::string label = fmt::format("{}##{}", name_of(scene, node), node);
            if (ImGui::Selectable(label.c_str(), node == scene.view)) document.look_through(node);
        }
        ImGui::EndCombo();
    }
    edit_transform(document, *scene.view);
    edit_camera(document, *scene.view);
    ImGui::Spacing();
    hint("Double-click the picture to orbit about that point, and to focus on it.");
}

} // namespace angara::viewer
