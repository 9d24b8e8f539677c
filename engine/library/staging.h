// A public scene as the engine renders it.
#pragma once

#include "angara/image.h"
#include "angara/scene.h"
#include "library/origin.h"
#include "session/live_render.h"
#include "session/sequence.h"

namespace angara::engine {
class SceneController;
}

namespace angara::detail {

struct StagedShot {
    /// With the scene's edits and pose, but not yet aimed.
    engine::Shot shot;
    /// Its overrides have the look too.
    Origin origin;
};

/// Whether rendering adds a framing or a ground to the scene, or turns its sky.
bool is_staged(const SceneState& state);

/// Frozen in its pose, which then has no motion. Throws an input error for settings or a look out of range.
StagedShot shot_of(const Scene& scene, const RenderSettings& settings, const SaveOptions& look = {});

/// The frames of a scene, with its pose and its staging. Throws an input error.
engine::Sequence sequence_of(const Scene& scene, const RenderSettings& settings, const engine::Log& log,
                             const SequenceOptions& options = {}, const SaveOptions& look = {});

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
