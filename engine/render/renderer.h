#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "angara/settings.h"
#include "base/log.h"
#include "device/program_cache.h"
#include "device/queue_statistics.h"
#include "image/image.h"

namespace angara::engine {

struct AovPlan;
struct CompiledScene;
class Film;
class FilmKeeper;
class Remote;
class RemoteLead;

struct RendererOptions {
    /// As for `select_devices`.
    std::string devices = "auto";
    CacheOptions cache;
    Log log;
    /// Times every launch on the device, for `QueueReport`.
    bool profile = false;
    /// Where not empty, each worker writes its generated source to worker-N/inputmap.cl in this folder.
    std::filesystem::path dump_kernels;
    /// Paths in flight on each device; 0 chooses by the device's size. It changes speed and memory, never a pixel.
    std::uint32_t pool_size = 0;
    /// Bytes that each worker may use on its device. The pool shrinks to fit.
    std::optional<std::uint64_t> memory_limit;
    /// Keeps only a few milliseconds of work queued on a device, so that a cancelled frame soon makes way for the next.
    bool interactive = false;
    /// Where it is not 0, it replaces what `Renderer::frames_at_once` would choose.
    std::uint32_t frames_at_once = 0;
};

struct WorkerStatistics {
    std::string device;
    /// Camera paths of this worker that are in the image.
    std::uint64_t samples = 0;
    /// Rays traced to their nearest hit, and shadow rays.
    std::uint64_t rays = 0, shadow_rays = 0;
    /// Bytes of device memory.
    std::uint64_t memory = 0;
    bool failed = false;
    QueueReport queue;
};

struct RenderResult {
    /// Without channels where the render was cancelled.
    Image image;
    bool cancelled = false;
    /// Camera paths in all, and the most of any pixel.
    std::uint64_t samples = 0;
    int samples_per_pixel = 0;
    /// Samples that were too bright for the film, and samples that were not a number and count as black.
    std::uint64_t limited_samples = 0, invalid_samples = 0;
    /// Until the first worker had its programs and its scene, and from then to the finished image.
    double compile_seconds = 0, render_seconds = 0;
    /// After that, with any compilation that it needed.
    double denoise_seconds = 0;
    std::vector<WorkerStatistics> workers;
    /// The device models behind the samples that the film began with.
    std::vector<std::string> earlier_devices;
};

/// A frame between two rounds of sampling. Its pixels may differ in their counts.
struct UnfinishedFrame {
    const Film& film;
    const AovPlan& aovs;
    /// Whether the film's planes may be read.
    bool has_planes = false;
    std::vector<WorkerStatistics> workers;
};

/// How a caller follows a frame. The functions run on the thread that renders, and change no pixel.
struct FrameWatcher {
    ProgressCallback progress;
    /// Between two calls of `progress`, and so how long it takes to notice a cancellation.
    std::chrono::milliseconds interval{50};
    /// Is shown the unfinished film after 1, 2, 4 ... 32 samples, and soon after each time that `wants_film` agrees.
    /// The devices are idle meanwhile, and it may have them denoise.
    std::function<void(const UnfinishedFrame&)> show_film;
    std::function<bool()> wants_film;
    /// Where it is set, it may take the finished film, and the result has no image.
    std::function<void(Film&, const AovPlan&)> take_film;
};

/// What ties a frame to other runs and other machines.
struct FrameLinks {
    /// The only worker that takes part.
    std::optional<std::size_t> lone_worker;
    /// Where it is set, it decides which samples are rendered.
    std::shared_ptr<FilmKeeper> keeper;
    /// Further workers, after the renderer's own.
    std::vector<std::shared_ptr<Remote>> remotes;
    /// With a lone worker: frames in different lanes may overlap on its device. See `frames_at_once`.
    std::size_t lane = 0;
};

/// Throws an input error for a setting outside its range.
void validate(const RenderSettings& settings);

/// A worker for each chosen device, and the frames that they render together.
class Renderer {
public:
    /// Starts the workers, which open their devices in the background.
    explicit Renderer(RendererOptions options);
    /// Waits for any compilation in progress, which no driver can interrupt.
    ~Renderer();
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    /// Throws a device error once every worker has failed.
    RenderResult render(const std::shared_ptr<const CompiledScene>& scene, const RenderSettings& settings,
                        const ProgressCallback& progress = {}) {
        return render(scene, settings, FrameWatcher{progress});
    }
    /// Several threads may render at once: a frame waits until its workers are free, which are all unless it has a
    /// `lone_worker`. They are free again before it is resolved and denoised.
    RenderResult render(const std::shared_ptr<const CompiledScene>& scene, const RenderSettings& settings,
                        const FrameWatcher& watcher, const FrameLinks& links = {});

    /// Does what `lead` orders for a frame that another renderer leads, until that is over.
    void assist(const std::shared_ptr<const CompiledScene>& scene, const RenderSettings& settings, RemoteLead& lead);

    /// Builds the programs that sample this frame, on the fast workers. A failure is left for the frame to meet.
    void prepare(const CompiledScene& scene, const RenderSettings& settings);

    /// The workers that are worth giving a whole frame: the GPUs, where there are any.
    std::vector<std::size_t> fast_workers() const;

    /// How many such frames a worker's device takes at once. A small one keeps a GPU busy for only half of its time;
    /// the rest goes on its upload, its last few paths and its readback.
    std::size_t frames_at_once(std::size_t worker, const RenderSettings& settings) const;

    /// By regression, on the strongest device that works. The image must have the AOV "denoise". The kernels' times go
    /// to that worker's entry of `statistics`, if it has one.
    void denoise(Image& image, bool debug_layers, std::span<WorkerStatistics> statistics = {});

    /// Builds, on every device, all fixed programs, and those of `scene` where it is not null.
    void warm(const std::shared_ptr<const CompiledScene>& scene);

    /// Waits until the workers that a frame did not wait for have their programs in the cache. Returns
    /// false where `patience` ran out first.
    bool finish_compiling(std::chrono::milliseconds patience);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace angara::engine
