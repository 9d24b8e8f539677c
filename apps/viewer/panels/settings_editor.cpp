#include "angara/fields.h"
#include "viewer/panels/editors.h"
#include "viewer/panels/field_rows.h"

namespace angara::viewer {
namespace {

bool is_of_frame(const FieldInfo& field) { return field.control.group.value_or(field.group) == FieldGroup::frame; }

void frame_rows(Form& form, RenderSettings& settings) {
    const std::pair size{settings.width, settings.height};
    field_rows(form, setting_fields, settings, is_of_frame);
    if (size != std::pair{settings.width, settings.height}) settings.crop.reset();
}

void sampling_rows(Form& form, RenderSettings& settings) {
    // Those with a switch come last, so that switching one on moves no plain row.
    for (const bool is_optional : {false, true}) {
        field_rows(form, setting_fields, settings, [&](const FieldInfo& field) {
            return !is_of_frame(field) && field.type.is_optional == is_optional;
        });
    }
}

} // namespace

void edit_settings(Document& document) {
    if (section("Frame")) edit_part(document, document.scene().settings(), {}, frame_rows);
    if (section("Sampling")) edit_part(document, document.scene().settings(), {}, sampling_rows);
}

} // namespace angara::viewer
