// The rows of the nodes that compute what Blender's do, with its names and defaults.
#pragma once

#include <vector>

#include "scene/node_table.h"

namespace angara::engine {

std::vector<MapOpInfo> blender_nodes();

} // namespace angara::engine
