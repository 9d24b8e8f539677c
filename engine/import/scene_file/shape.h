#pragma once

#include "angara/polygons.h"
#include "import/json.h"
#include "scene/rig.h"

namespace angara::engine::scene_file {

/// Nothing for a shape of another type. The lengths of its lists are left to `surface_of`.
std::optional<Polygons> read_polygons(const Json& json);

/// Any other shape.
Geometry read_shape(const Json& json);

/// About what its geometry takes, without making it.
std::uint64_t shape_bytes(const Json& json);

/// Adds an object's "keys" to the animation of that name.
void read_mesh_keys(const Json& json, std::uint32_t node, const Mesh& mesh, Rig& rig);

} // namespace angara::engine::scene_file
