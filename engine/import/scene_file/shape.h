#pragma once

#include "import/json.h"
#include "scene/mesh.h"

namespace angara::engine::scene_file {

Geometry read_shape(const Json& json);

/// About what its geometry takes, without making it.
std::uint64_t shape_bytes(const Json& json);

} // namespace angara::engine::scene_file
