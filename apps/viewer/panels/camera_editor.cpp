#include <fmt/core.h>

#include "angara/fields.h"
#include "viewer/panels/editors.h"
#include "viewer/panels/field_rows.h"

namespace angara::viewer {
namespace {

bool is_pinhole(const Camera& camera) { return camera.resolved(1).aperture_radius == 0; }

bool has_effect(const FieldInfo& field, const Camera& camera) {
    if (field.name == "focus_distance") return !is_pinhole(camera);
    if (field.name == "aperture_radius") return !camera.f_stop || camera.projection != Projection::perspective;
    if (field.name.starts_with("aperture_")) return !is_pinhole(camera);
    if (field.name == "fov") return !camera.focal_length;
    return !field.name.starts_with("sensor_") || camera.focal_length;
}

} // namespace

void edit_camera(Document& document, ObjectId object) {
    if (!section("Lens")) return;
    edit_part(document, document.scene().camera(object).value(), object, [&](Form& form, Camera& camera) {
        const bool was_pinhole = is_pinhole(camera);
        field_rows(form, camera_fields, camera, [&](const FieldInfo& field) {
            return field.is_used_by(camera.projection) && has_effect(field, camera);
        });
        const bool opened = was_pinhole && !is_pinhole(camera);
        const auto subject = static_cast<float>(-document.viewpoint().pivot.z);
        if (opened && object == document.view() && subject > 0) camera.focus_distance = subject;
    });
}

void edit_view(Document& document) {
    const Catalogue& catalogue = document.catalogue();
    if (begin_choice(Form{}.row("Look through"), catalogue[document.view()].label)) {
        for (const ObjectId camera : catalogue.cameras) {
            const std::string label =
                fmt::format("{}##{}", catalogue[camera].label, static_cast<std::uint32_t>(camera));
            if (ImGui::Selectable(label.c_str(), camera == document.view())) document.look_through(camera);
        }
        ImGui::EndCombo();
    }
    edit_transform(document, document.view());
    edit_camera(document, document.view());
    ImGui::Spacing();
    hint("Double-click the picture to orbit about that point, and to focus on it.");
}

} // namespace angara::viewer
