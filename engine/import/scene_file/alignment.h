// Edits are found by comparing two scenes place by place. After objects were removed or meshes were shared anew, the
// edited scene's lists are in another order than its source's, and must first be lined up with them.
#pragma once

#include "import/scene_file/save.h"

namespace angara::engine::scene_file {

/// For each of the edited scene's nodes, the source's that has the same name and parent; nothing for a new one.
using Counterparts = std::vector<std::optional<std::uint32_t>>;
Counterparts find_counterparts(const Scene& source, const EditedScene& edited);

/// Throws an input error where the source has a node that the edited scene lacks.
void check_nothing_is_missing(const Scene& source, const EditedScene& edited);

/// The edited scene, with the source's nodes, meshes and materials in their places and new ones after them. A node that
/// was removed stays as an empty one, and there is no rig. Throws an input error for a new variant, and for a new node
/// that the rig drives.
Scene aligned(const Scene& source, const EditedScene& edited);

} // namespace angara::engine::scene_file
