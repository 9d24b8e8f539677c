#pragma once

#include "controller/compiled_scene.h"
#include "controller/objects.h"

namespace angara::engine {

struct PrintedScene;

/// For each object. A path is made when it is read, since all of them together grow with the square of the depth.
SharedList<std::string> object_paths(const Placements& placed);

/// By material_index.
std::vector<Identity> material_identities(const Scene& scene);

/// Fills in the identities, links and labels of objects, groups and meshes.
void name_objects(const Scene& scene, const Placements& placed, CompiledScene& compiled);

/// The same for materials. `order` holds each one's material_index.
void name_materials(const Scene& scene, const std::vector<std::uint32_t>& order, CompiledScene& compiled);

/// Gives the meshes and materials that decals have copied the identities and labels of their originals in `scene`.
void name_after_originals(const Scene& scene, const PrintedScene& printed, std::vector<std::uint32_t> order,
                          CompiledScene& compiled);

} // namespace angara::engine
