#include "viewer/panels/editors.h"

namespace angara::viewer {

using namespace engine;

void edit_camera(Document& document, std::uint32_t node) {
    if (!section("Lens")) return;
    const std::uint32_t index = *document.scene().nodes[node].camera;
    edit_part(document, document.scene().cameras[index], index, [&](Form& form, Camera& camera) {
        form.choice("Projection", camera.projection, {"Perspective", "Orthographic", "Panorama"});
        if (camera.projection == Projection::equirectangular) return;
        if (camera.projection == Projection::perspective) {
            form.angle("Field of view", camera.fov, {0.5f, 170});
        } else {
            form.number("Height", camera.height, above_zero, "%.4g m");
        }
        const bool was_pinhole = camera.aperture_radius == 0;
        const bool opened = form.number("Aperture radius", camera.aperture_radius, {0, 1e30f, 0.01f}, "%.3g m");
        const auto subject = static_cast<float>(-document.viewpoint().pivot.z);
        if (opened && was_pinhole && node == document.scene().view && subject > 0) camera.focus_distance = subject;
        if (!was_pinhole) form.number("Focus distance", camera.focus_distance, above_zero, "%.4g m");
        form.numbers("Shift", &camera.shift.x, 2, {-2, 2});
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
