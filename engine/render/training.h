#pragma once

#include <functional>

#include "render/worker.h"

namespace angara::engine {

/// Has the team trace the training passes that the frame's samples before `end` still need. A pass is given up unless
/// `wait` returns `done`, and its status is then the result. Remotes take no part: each trains for itself.
FrameStatus train(const std::shared_ptr<FrameJob>& job, const Team& team, const std::vector<double>& speeds,
                  std::uint32_t end, const std::function<FrameStatus(Scheduler&)>& wait);

} // namespace angara::engine
