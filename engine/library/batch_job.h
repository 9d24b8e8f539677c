#pragma once

#include "session/output_files.h"

namespace angara::engine {

/// Takes the frames of all scenes to their files. `plan` has passed the checks of its ranges.
BatchResult run_batch(detail::SessionState& session, const std::vector<SceneSource>& scenes, const BatchPlan& plan,
                      const JobCallbacks& callbacks);

} // namespace angara::engine
