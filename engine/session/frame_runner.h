#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "angara/error.h"
#include "render/renderer.h"

namespace angara::engine {

/// One frame of a batch.
struct FrameTask {
    std::shared_ptr<const CompiledScene> scene;
    RenderSettings settings;
    FrameWatcher watcher;
    /// Gets the finished frame, with its header stamped, on any thread and beside other frames. Where the denoiser
    /// failed, it gets the noisy frame and the reason.
    std::function<void(RenderResult&, const std::optional<Error>& denoiser_error)> finish;
    /// Where it is set, it is told why no device can render the frame, and the batch goes on.
    std::function<void(const Error&)> fail;
    /// `run_frames` sets `links.lone_worker` when one device renders the whole frame.
    FrameLinks links;
};

/// Gives the next frame, or nothing at the end. It is called on one thread at a time, while earlier frames render, so
/// it is the place to load, pose and compile.
using FrameSource = std::function<std::optional<FrameTask>()>;

/// When the source is asked for a frame.
enum class Pace {
    /// Some frames ahead, which keeps the devices busiest.
    ahead,
    /// Only when a device is nearly free for it, so that another process with the same source can take it first.
    on_demand,
};

/// Renders all frames, a few at a time, so that the devices are busy while others are prepared, denoised and written.
/// Where `expected_frames` is more than there are devices, each takes whole frames. The renderer is first asked for
/// once there is a frame. The first exception ends the batch, and is thrown when the frames that were being written
/// are. One from the source also lets the frames finish that are being rendered.
void run_frames(const FrameSource& source, std::size_t expected_frames, const std::function<Renderer&()>& renderer,
                Pace pace = Pace::ahead);

} // namespace angara::engine
