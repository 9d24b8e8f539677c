#pragma once

#include <vector>

#include "render/worker.h"

namespace angara::engine {

/// Leads the workers through a frame's rounds, and returns when it is over. `speeds` are as the scheduler has them, and
/// are brought up to date.
FrameStatus run_frame(const std::shared_ptr<FrameJob>& job, const Team& team, std::vector<double>& speeds,
                      const FrameWatcher& watcher, const FrameLinks& links);

} // namespace angara::engine
