// The shape "volume", and a material's key "volume".
#pragma once

#include "import/scene_file/inputs.h"

namespace angara::engine::scene_file {

Geometry read_volume_shape(const Json& json, const SourceFile& source);

/// Null for null.
std::shared_ptr<const VolumeMaterial> read_volume_material(const Json& json, InputContext& context);

} // namespace angara::engine::scene_file
