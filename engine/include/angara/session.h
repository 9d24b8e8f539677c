#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "angara/display.h"
#include "angara/renderer.h"
#include "angara/session_mode.h"

namespace angara {

struct SessionOptions {
    RendererOptions renderer;
    SessionMode mode = SessionMode::progressive;
    /// Called on the session's thread when there is a new snapshot, and when a frame ends. It must not wait for the
    /// session or destroy it. What it throws is dropped.
    std::function<void()> changed;
};

/// A frame at one moment. It never changes.
struct Snapshot {
    Image image;
    /// What `Session::start` returned for the frame.
    std::uint64_t frame = 0;
    /// The image is this many times smaller than the settings ask for, along each side.
    int reduction = 1;
    bool is_finished = false;
};

/// The chosen devices, and a thread that renders on them. Keep it between frames: it builds and uploads only what has
/// changed. Any thread may make any call, and only those that say so wait for a device or a compiler.
class Session {
public:
    /// Returns at once; the devices are found and their kernels loaded in the background.
    explicit Session(const SessionOptions& options = {});
    /// Cancels the frame, and waits for any compilation in progress.
    ~Session();
    Session(Session&&) noexcept;
    Session& operator=(Session&&) noexcept;

    /// Takes the scene and the settings for the next `start`, and builds what has changed on the calling thread. They
    /// are not read afterwards. A running frame goes on. Throws an input error, and then keeps the earlier ones.
    void update(const Scene& scene, const RenderSettings& settings);

    /// Renders the last update from its first sample, in place of any running frame. Returns the frame's number, which
    /// counts from 1. In an interactive session, a frame that is `moving` stays at its first picture's size and is
    /// never finished; start again when the movement ends. Throws an input error before the first `update`.
    std::uint64_t start(bool moving = false);

    /// For a user interface, which must not wait for a build: starts a frame of this scene, which is built on the
    /// session's thread. Of several in quick succession, only the last may be. It leaves the last `update` alone. What
    /// is wrong with the scene or the settings is thrown as an input error, or else ends the frame.
    std::uint64_t restart(const Scene& scene, const RenderSettings& settings, bool moving = false);

    /// A paused frame keeps its samples, and uses no device. A frame still gets its first picture. It has no effect in
    /// the mode `final_image`.
    void set_paused(bool paused);

    /// Ends the running frame, and any running batch or data set. The last snapshot stays.
    void cancel();

    /// Waits until no frame runs. Returns the last frame's image, or nothing if it was cancelled or never started.
    /// Throws the error that ended it, such as a device error once every device has failed.
    std::optional<Image> wait();
    /// Whether `wait` would now return at once.
    bool wait_for(std::chrono::milliseconds timeout);

    /// The latest picture, which may be of an earlier frame; nothing before the first.
    std::optional<Snapshot> snapshot() const;
    /// Of the last frame that was started.
    Progress progress() const;

    /// Why that frame cannot be rendered; else empty.
    std::string error() const;
    /// Whether that frame has neither a picture nor an error yet, as while its kernels compile.
    bool is_preparing() const;

    /// In the mode `display`: draws the latest picture again, and keeps the samples. Throws an input error for an
    /// impossible value, and in any other mode.
    void set_display(const DisplayOptions& options);
    /// Like `snapshot`, but drawn for a screen. Nothing in any other mode.
    std::optional<DisplayImage> display() const;

    /// Waits until the devices are found. Throws a device error where there is none.
    void wait_for_devices();
    /// Compiles every fixed kernel on every device and waits for that, so that the cache has them. With a scene, also
    /// its own kernels.
    void warm_cache(const Scene* scene = nullptr);
    /// A frame does not wait for a slow device's compiler. This does, and returns false where `timeout` came first.
    bool finish_compiling(std::chrono::milliseconds timeout);

private:
    friend struct detail::Access;
    std::unique_ptr<detail::SessionState> state_;
};

} // namespace angara
