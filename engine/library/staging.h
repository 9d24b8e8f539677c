// A public scene as the engine renders it.
#pragma once

#include "library/scene_state.h"
#include "session/live_render.h"
#include "session/sequence.h"
#include "session/stager.h"

namespace angara::engine {
class SceneController;
}

namespace angara::detail {

struct StagedShot {
    /// With the scene's edits and pose, but not yet aimed.
    engine::Shot shot;
    Origin origin;
};

/// Whether rendering adds a framing or a ground to the scene, or turns its sky.
bool is_staged(const SceneState& state);

/// Frozen in its pose, which then has no motion. `variant` replaces its own. Throws an input error for settings or a
/// look out of range.
StagedShot shot_of(const Scene& scene, const RenderSettings& settings, const SaveOptions& look = {},
                   const std::optional<std::string>& variant = {});

/// The frames of a scene, with its pose and its staging. Throws an input error.
engine::Sequence sequence_of(const Scene& scene, const RenderSettings& settings, const engine::Log& log,
                             const SequenceOptions& options = {}, const SaveOptions& look = {});

/// One still of a scene with its staging, for a scene controller on another thread.
engine::Shot still_of(const Scene& scene, const RenderSettings& settings, const engine::Log& log);

/// The same, compiled. A stager that is kept makes the next one quicker.
engine::LiveFrame compile_still(const Scene& scene, const RenderSettings& settings, engine::SceneController& controller,
                                const engine::Log& log, engine::Stager* kept = nullptr);

} // namespace angara::detail
