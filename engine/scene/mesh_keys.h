#pragma once

#include <span>
#include <string>

#include "scene/rig.h"

namespace angara::engine {

/// Makes the vertices of a node's mesh move in straight lines through `keys`, which has one for each of `times`, part
/// after part. They become morph targets, and their weights a channel of the animation `name`. Throws an input error
/// for what does not fit, and leaves `rig` as it was.
void add_mesh_keys(Rig& rig, std::uint32_t node, const Mesh& mesh, const std::string& name,
                   std::span<const double> times, std::vector<VertexKey> keys);

} // namespace angara::engine
