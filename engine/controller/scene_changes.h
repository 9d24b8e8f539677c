// The edits that the controller follows without compiling a scene again.
#pragma once

#include "controller/objects.h"
#include "scene/scene.h"

namespace angara::engine {

struct SceneChanges {
    struct Instance {
        std::uint32_t node = 0, index = 0;
    };

    /// Those whose transform changed, and their descendants, in rising order.
    std::vector<std::uint32_t> nodes;
    std::vector<Instance> instances;
    /// By material_index.
    std::vector<std::uint32_t> materials;
};

/// Nothing unless the scenes are stills with the same hierarchy, names, meshes, view and fog, and lists of the same
/// lengths. Lamps, cameras and the sky are not compared. `after` need not be valid.
std::optional<SceneChanges> find_changes(const Scene& before, const Scene& after);

/// Gives `scene` the transforms that changed in `edited`, and moves its placements. Returns the objects that moved, in
/// rising order; or nothing, with the work half done, if a transform is not finite, or an object's is or was not well
/// conditioned.
std::optional<std::vector<std::uint32_t>> apply_transforms(const Scene& edited, const SceneChanges& changes,
                                                           Scene& scene, Placements& placed);

} // namespace angara::engine
