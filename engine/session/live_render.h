#pragma once

#include <chrono>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "angara/session_mode.h"
#include "image/bitmap.h"
#include "image/output.h"
#include "render/renderer.h"
#include "scene/scene.h"

namespace angara::engine {

/// A compiled scene to render.
struct LiveFrame {
    std::shared_ptr<const CompiledScene> scene;
    RenderSettings settings;
    /// Only handed on to its pictures.
    OutputOptions output;
};

/// How a live render is shown. Changing it keeps the samples.
struct LiveLook {
    float exposure = 0;
    Tonemap tonemap = Tonemap::neutral;
    /// The name of one of the image's views. Where it has no such view, the picture itself.
    std::string view;
    /// It needs a denoiser or the AOV "denoise" among the settings.
    bool denoise = false;
    /// As in `OutputOptions`.
    std::optional<vec3> background;
    bool operator==(const LiveLook&) const = default;
};

/// The state of a live render at one moment. It never changes.
struct LivePicture {
    /// What `restart` returned for its scene.
    std::uint64_t revision = 0;
    /// 8-bit RGBA with straight alpha, sRGB-encoded, in rows from the top.
    Bitmap display;
    /// The linear channels behind it. The first picture of a revision is made in haste, and may have none.
    std::shared_ptr<const Image> image;
    /// The names of the objects behind the AOV "object-id", and the like.
    std::shared_ptr<const CompiledScene> scene;
    /// The display is this many times smaller than the settings ask for, along each side.
    int reduction = 1;
    /// The fewest that a pixel has, or the most once it has converged; and the time spent on them.
    int samples = 0;
    double seconds = 0;
    /// Its image is then the one that `Renderer::render` gives, and the devices rest.
    bool converged = false;
    /// Their counts are of the same time.
    std::vector<WorkerStatistics> workers;
    OutputOptions output;
    std::uint32_t seed = 0;
};

/// Keeps refining the picture of a scene that is being edited, on a thread of its own. No call waits for a device or a
/// compiler. Thread-safe.
class LiveRender {
public:
    /// `changed` is called on another thread when there is a new picture or error. The devices are looked for in
    /// the background, so their absence shows in `error`.
    LiveRender(RendererOptions options, std::function<void()> changed, SessionMode mode = SessionMode::display);
    /// Waits for any compilation in progress.
    ~LiveRender();
    LiveRender(const LiveRender&) = delete;
    LiveRender& operator=(const LiveRender&) = delete;

    /// Begins again with this scene, which has a view, and returns its revision. No sample of an earlier scene reaches
    /// a picture of this one. The first picture of a revision is never abandoned, so a stream of changes still gives
    /// pictures; it skips the revisions that came meanwhile. That picture has one sample, and drops in resolution as
    /// far as it must for about 30 a second. While `moving`, later ones keep its size; restart without it when the
    /// movement ends. A time limit and a crop are ignored.
    std::uint64_t restart(Scene scene, RenderSettings settings, bool moving = false, OutputOptions output = {});
    std::uint64_t restart(LiveFrame frame, bool moving);
    /// Abandons the latest revision.
    void cancel();
    void set_look(const LiveLook& look);
    /// A paused render keeps its samples, and uses no device.
    void set_paused(bool paused);

    /// The latest, or null before the first.
    std::shared_ptr<const LivePicture> picture() const;
    /// Why the latest revision cannot be rendered; else empty.
    std::string error() const;
    /// Whether the latest revision has no picture yet, as while its kernels compile.
    bool is_preparing() const;

    /// Waits for a picture of this revision or a later one, and returns null after an error or `timeout`.
    std::shared_ptr<const LivePicture> wait_for(std::uint64_t revision, bool converged,
                                                std::chrono::milliseconds timeout) const;

    /// Waits until the devices rest, and returns false where `timeout` came first.
    bool wait_until_idle(std::chrono::milliseconds timeout) const;
    /// Waits likewise. Returns the latest revision's converged picture or null, or throws what ended it.
    std::shared_ptr<const LivePicture> result() const;
    /// Of the latest revision.
    Progress progress() const;

    /// Waits until the devices are found, or throws why they are not. Frames rendered there take turns with the live
    /// one.
    Renderer& renderer() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace angara::engine
