// The keys "meshes" and "new_meshes" of a file's edits, which give materials to meshes and to copies of them.
#pragma once

#include "import/scene_file/addresses.h"
#include "import/scene_file/describe.h"

namespace angara::engine::scene_file {

/// Null stands for the default material.
std::optional<std::uint32_t> find_material(const Json& name, const Addresses& materials, const Scene& scene);
/// What `find_material` takes for this part's material.
Written name_material(const MeshPart& part, const Addresses& materials);

/// Returns the names that the scene's meshes then have.
Addresses apply_mesh_edits(const Json& edits, const Addresses& materials, Scene& scene);

/// Adds the edits that give `old` the meshes of `scene`, which is aligned with it. Returns the names that they then
/// have. A new mesh that is no copy of an old one has none.
std::vector<std::optional<std::string>> describe_mesh_edits(const Scene& old, const Scene& scene, Written& edits);

} // namespace angara::engine::scene_file
