#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "angara/job.h"
#include "angara/session.h"

namespace angara {

namespace detail {
struct StreamState;
}

/// Renders frames that are pushed one by one, and gives their images in the same order. Each device takes whole frames,
/// while others are loaded, built and saved. An image has the bits that the session gives for that frame alone.
///
/// Push about eight frames for each device ahead of `next`: fewer let the devices wait, and every frame takes memory
/// until it is fetched. Any thread may make any call.
class FrameStream {
public:
    /// The session must outlive the stream.
    explicit FrameStream(Session& session, const ExitGuard& exit_guard = {});
    /// Cancels, and waits for any scene that is being loaded and any file that is being written.
    ~FrameStream();
    FrameStream(FrameStream&&) noexcept;
    FrameStream& operator=(FrameStream&&) noexcept;

    /// Returns at once; the scene is loaded on a thread of its own. With an `output`, the image is also saved there.
    void push(const SceneSource& scene, const std::optional<std::filesystem::path>& output = {},
              const SaveOptions& look = {});
    /// Copies the scene.
    void push(const Scene& scene, const RenderSettings& settings);

    /// Waits for the oldest frame that has not been fetched. Returns nothing where there is none, or it was cancelled.
    /// Throws what kept that frame from being loaded, rendered or saved; the later frames go on.
    std::optional<Image> next();

    /// Drops every frame that is not finished, and all that are pushed later. So does `Session::cancel`.
    void cancel();

private:
    friend struct detail::Access;
    std::unique_ptr<detail::StreamState> state_;
};

} // namespace angara
