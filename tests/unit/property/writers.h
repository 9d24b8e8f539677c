// Write a `plain_scene` from the formats' descriptions, with none of the importers' code. Each returns the file to
// open.
#pragma once

#include "support/scratch.h"
#include "unit/property/random_scene.h"

namespace angara::test {

/// The dice choose the width of the indices, and whether attributes are interleaved.
std::filesystem::path write_gltf(const engine::Scene& scene, const Scratch& folder, Dice& dice);

/// Without the lamps and the camera. The dice choose line endings, spaces and negative indices.
std::filesystem::path write_obj(const engine::Scene& scene, const Scratch& folder, Dice& dice);

/// With an OBJ file for each part of a mesh.
std::filesystem::path write_scene_file(const engine::Scene& scene, const Scratch& folder, Dice& dice);

} // namespace angara::test
