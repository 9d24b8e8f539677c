// A public scene as the engine renders it.
#pragma once

#include "angara/image.h"
#include "angara/scene.h"
#include "library/origin.h"
#include "session/live_render.h"

namespace angara::engine {
class SceneController;
}

namespace angara::detail {

/// Hiding a lamp takes it from its node, and leaves nothing for its channels to drive.
void drop_channels_of_hidden_lamps(engine::Scene& scene);

struct StagedShot {
    /// With the scene's edits and pose, but not yet aimed.
    engine::Shot shot;
    /// Its overrides have the look too.
    Origin origin;
};

/// Whether rendering adds a framing or a ground to the scene, or turns its sky.
bool is_staged(const SceneState& state);

/// Throws an input error for settings or a look out of range, and for a pose with motion blur.
StagedShot shot_of(const Scene& scene, const RenderSettings& settings, const SaveOptions& look = {});

/// One still of a scene with its staging, for a scene controller on another thread.
struct Still {
    engine::Scene scene;
    RenderSettings settings;
    engine::OutputOptions output;
};

Still still_of(const Scene& scene, const RenderSettings& settings, const engine::Log& log);

/// One still of the scene, with its staging.
engine::LiveFrame compile_still(const Scene& scene, const RenderSettings& settings, engine::SceneController& controller,
                                const engine::Log& log);

} // namespace angara::detail
