#pragma once

#include "session/shot.h"

namespace angara::detail {

/// Where a scene came from, and how it is staged.
struct Origin {
    /// Empty for a scene that was built.
    std::filesystem::path file;
    /// Without its log, which may not outlive the loading.
    engine::ImportOptions import;
    /// The camera, the aim, the sky and the ground.
    engine::Overrides overrides;
    /// Whether the files and these options still say all about the scene. Stored digests then come from them, and so
    /// outlast a change of build or processor. Otherwise they come from the compiled scene.
    bool is_as_loaded = false;
};

} // namespace angara::detail
