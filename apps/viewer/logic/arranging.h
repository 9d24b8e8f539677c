// Edits of a scene's tree. Each is one step to undo, and does nothing where it needs a selection and there is none.
#pragma once

#include "viewer/logic/document.h"

namespace angara::viewer {

/// `wanted`, or else that with the first number that no object at the top has.
std::string free_object_name(const Scene& scene, const std::string& wanted);
/// The same among the materials.
std::string free_material_name(const Scene& scene, const std::string& wanted);

/// The copy stands to the right of it, and is selected. It shares the meshes and the materials.
void duplicate_selection(Document& document);
/// The last camera cannot be deleted.
void delete_selection(Document& document);
void toggle_hidden(Document& document, ObjectId object);

/// To the selected part of a mesh, or to all meshes below an object that has none.
void assign_material(Document& document, MaterialId material);
/// The same with a material that is new to the scene.
void assign_material(Document& document, const std::string& name, const Material& material);
/// The one that a part has in the scene's variant.
MaterialId shown_material(const Scene& scene, const MeshPart& part);
/// An empty name returns to the model's own materials.
void choose_variant(Document& document, const std::string& name);

} // namespace angara::viewer
