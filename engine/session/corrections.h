// The corrections that have changed released pictures, so that old samples are never mixed with new ones unawares.
#pragma once

#include <set>
#include <string>

#include "angara/settings.h"
#include "controller/compiled_scene.h"
#include "film/revision.h"
#include "scene/scene.h"

namespace angara::engine {

/// The picture revision of this build.
int current_revision();

/// All that decides whether a correction changes a picture.
struct PictureFacts {
    const Scene& scene;
    const CompiledScene& compiled;
    const RenderSettings& settings;
    /// As in `Shot`.
    bool relit = false;
    /// Whether what is stored lies on a background already, as a data set's pictures may. A film never does.
    bool has_background = false;
    /// As in `Shot`. Among them are the corrections that the readers of its files have noted.
    std::set<std::string> contents;
    /// Whether an animation plays.
    bool plays = false;
};

/// This build's revision, with the corrections that touch the picture.
PictureRevision revision_of(const PictureFacts& picture);

} // namespace angara::engine
