// A model's scene on its way into an arrangement.
#pragma once

#include "scene/scene.h"

namespace angara::engine::arrangement {

/// Takes away the animations, variants and categories of a posed scene.
void freeze(Scene& scene);
/// The same, and its lamps, cameras, sky and fog.
void strip_to_meshes(Scene& scene);

/// Whether no surface of it has a material.
bool is_bare(const Scene& model);
bool has_uvs(const Scene& model);

/// Of its geometry and textures.
std::uint64_t memory_of(const Scene& model);

/// Adds the model's meshes with these materials, of which the last replaces its default one, and returns the index of
/// the first. One material replaces all.
std::uint32_t append_meshes(Scene& scene, const Scene& model, std::vector<Material> materials);

/// The model's materials and its default one, for a model that is scaled: its glass keeps its colour.
std::vector<Material> scaled_materials(const Scene& model, double scale);

} // namespace angara::engine::arrangement
