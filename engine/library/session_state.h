#pragma once

#include <atomic>
#include <mutex>

#include "angara/session.h"
#include "controller/scene_controller.h"
#include "library/access.h"
#include "session/live_render.h"
#include "session/stager.h"

namespace angara::detail {

struct SessionState {
    explicit SessionState(const SessionOptions& chosen);

    /// Waits until the devices are found.
    engine::Renderer& renderer() {
        engine::Renderer& found = live.renderer();
        is_used = true;
        return found;
    }

    /// For a job: tells whether `Session::cancel` has been called since now.
    std::function<bool()> watch_for_cancel() const {
        return [this, before = cancellations.load()] { return cancellations != before; };
    }

    const engine::RendererOptions options;
    const SessionMode mode;
    std::atomic<std::uint64_t> cancellations = 0;
    /// Whether the devices have been given any work.
    std::atomic<bool> is_used = false;

    std::mutex controller_mutex;
    engine::Stager stager;
    engine::SceneController controller;

    /// A lock of its own, so that `start` does not wait for another thread's `update`.
    std::mutex frame_mutex;
    std::optional<engine::LiveFrame> frame;

    /// The last member, since its thread may call the session until it is destroyed.
    engine::LiveRender live;
};

} // namespace angara::detail
