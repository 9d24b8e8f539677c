// The forms of the properties panel. Each shows a part of the document, and turns what the user does into edits.
#pragma once

#include "viewer/logic/document.h"
#include "viewer/panels/form.h"

namespace angara::viewer {

/// Lets `fill` draw a form on a copy of one part, and makes an edit of any change.
template <typename Value, typename Fill>
void edit_part(Document& document, Value value, const Target& target, const Fill& fill) {
    Form form;
    fill(form, value);
    if (form.wants_image) document.image_request = ImageUse{target, *form.wants_image};
    if (!form.refusal.empty()) {
        document.refusal = form.refusal;
    } else if (!form.changed().empty()) {
        document.edit(form.changed(), {std::move(value), target});
    }
}

void edit_selection(Document& document);
void edit_view(Document& document);
void edit_world(Document& document);
void edit_settings(Document& document);

void edit_transform(Document& document, ObjectId object);
void edit_camera(Document& document, ObjectId object);
void edit_lamp(Document& document, ObjectId object);
/// `size` is that of the mesh, for new patterns.
void edit_material(Document& document, MaterialId material, float size);

/// What a value stands for. A colour lies between 0 and 1, and light has no upper end.
enum class Meaning { number, color, light };

/// The rows of a graph's values, as a tree from its output. Returns whether one changed.
bool graph_rows(Form& form, InputMap& graph, Meaning meaning);

} // namespace angara::viewer
