#pragma once

#include <functional>

#include "import/scene_file/describe.h"
#include "import/scene_file/save.h"

namespace angara::engine::scene_file {

/// A file that was placed in a scene.
struct PlacedModel {
    /// The value of its key "model".
    std::string path;
    /// Reads it, and gives null for one that cannot be placed.
    std::function<const Scene*()> read;
};

/// The top-level "objects" that give `source` the new meshes of `edited`: simple shapes, and whole models. They have no
/// transforms or materials yet, which edits give them. What is neither is left out, and so are planes and copies of
/// its meshes, which edits add.
std::vector<Written> describe_additions(const Scene& source, const EditedScene& edited,
                                        const std::vector<PlacedModel>& models);

} // namespace angara::engine::scene_file
