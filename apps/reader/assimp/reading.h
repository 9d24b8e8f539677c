#pragma once

#include "import/assimp/model.h"

struct aiMaterial;
struct aiScene;

namespace angara::engine::assimp {

/// Runs Assimp, which opens no file. `has_scale` leaves out the unit that 3MF has by default.
Model read_model(std::string_view bytes, Format format, bool has_scale);

/// Nothing for the stand-in that Assimp gives to meshes without a material.
std::optional<MaterialRecord> read_material(const aiScene& file, const aiMaterial& given, Format format);

/// The metres in a 3MF file's unit, if it names one; Assimp drops it.
std::optional<double> read_3mf_unit(std::string_view bytes);

} // namespace angara::engine::assimp
