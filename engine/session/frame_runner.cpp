#include "session/frame_runner.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <utility>

#include "base/first_error.h"
#include "denoise/channels.h"
#include "render/denoiser_error.h"
#include "session/report.h"

namespace angara::engine {
namespace {

/// A lane takes a frame from its source to its files. A device needs one that it is sampling and one that waits, and
/// small frames take longer to write than to sample.
std::size_t lanes_for_each_worker(const RenderSettings& settings) {
    return std::int64_t{settings.width} * settings.height <= 1920 * 1080 ? 4 : 2;
}

using Turn = std::unique_lock<std::mutex>;

class Runner {
public:
    Runner(const FrameSource& source, FrameTask first, Renderer& renderer)
        : source_(source), renderer_(renderer), first_(std::move(first)) {}

    /// Without a worker, all share each frame. The lanes of one `turn` take a frame only when the last is nearly done.
    void run_lane(std::optional<std::size_t> worker, std::size_t lane = 0, std::mutex* turn = nullptr) {
        try {
            for (bool goes_on = true; goes_on;) {
                Turn held = turn != nullptr ? Turn{*turn} : Turn{};
                std::optional<FrameTask> task = next();
                if (task) task->links.lane = lane;
                goes_on = task && run(*task, worker, held);
            }
        } catch (...) {
            stopping_ = true;
            const std::lock_guard lock{mutex_};
            if (!failure_) failure_ = std::current_exception();
        }
    }

    /// Also does what lanes that have retired left over.
    void finish() {
        run_lane({});
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    std::optional<FrameTask> next() {
        const std::lock_guard lock{mutex_};
        if (stopping_ || exhausted_) return {};
        if (first_) return std::exchange(first_, {});
        std::optional<FrameTask> task;
        try {
            task = source_();
        } catch (...) {
            failure_ = std::current_exception();
        }
        exhausted_ = !task;
        return task;
    }

    /// Returns false where the worker failed at a frame that the others could render.
    bool run(FrameTask& task, std::optional<std::size_t> worker, Turn& turn) {
        FrameWatcher watcher = task.watcher;
        std::exception_ptr thrown;
        watcher.progress = [&](const Progress& progress) {
            // In time for the next frame to be prepared.
            if (progress.done > 0 && progress.done >= progress.total / 5 * 4) turn = {};
            try {
                return !stopping_ && (!task.watcher.progress || task.watcher.progress(progress));
            } catch (...) {
                // The workers are in the middle of a round, so it is cancelled first.
                thrown = std::current_exception();
                return false;
            }
        };
        Rendered frame;
        std::optional<Error> error = error_of([&] { frame = render(task, watcher, worker); });
        const bool worker_failed = error && error->kind() == ErrorKind::device && worker;
        if (worker_failed) error = error_of([&] { frame = render(task, watcher, {}); });
        turn = {};
        if (thrown) std::rethrow_exception(thrown);
        if (error && !task.fail) throw Error{*error};
        if (error) task.fail(*error);
        if (error || frame.result.cancelled) return true;
        stamp_header(frame.result, task.settings);
        task.finish(frame.result, frame.denoiser_error);
        return !worker_failed;
    }

    struct Rendered {
        RenderResult result;
        std::optional<Error> denoiser_error;
    };

    Rendered render(FrameTask& task, const FrameWatcher& watcher, std::optional<std::size_t> worker) {
        task.links.lone_worker = worker;
        try {
            return {renderer_.render(task.scene, task.settings, watcher, task.links)};
        } catch (const DenoiserError& error) {
            Rendered frame{std::move(error.noisy()), Error{error.kind(), error.what()}};
            if (!worker || task.settings.denoiser != Denoiser::regression) return frame;
            // Another device may manage.
            Image& image = frame.result.image;
            frame.denoiser_error = error_of([&] { renderer_.denoise(image, task.settings.denoise_debug); });
            if (!frame.denoiser_error && std::ranges::count(task.settings.aovs, "denoise") == 0) remove_guides(image);
            return frame;
        }
    }

    const FrameSource& source_;
    Renderer& renderer_;
    std::atomic<bool> stopping_ = false;

    /// Guards the source and what follows.
    std::mutex mutex_;
    std::optional<FrameTask> first_;
    bool exhausted_ = false;
    std::exception_ptr failure_;
};

} // namespace

void run_frames(const FrameSource& source, std::size_t expected_frames, const std::function<Renderer&()>& renderer,
                Pace pace) {
    std::optional<FrameTask> first = source();
    if (!first) return;
    const std::vector<std::size_t> workers = renderer().fast_workers();
    const std::size_t lanes_each =
        lanes_for_each_worker(first->settings) * renderer().frames_at_once(workers.front(), first->settings);
    Runner runner{source, std::move(*first), renderer()};
    if (expected_frames > 1) {
        const bool whole_frames = expected_frames > workers.size();
        std::vector<std::mutex> turns(whole_frames ? workers.size() : 1);
        std::vector<std::jthread> lanes;
        for (std::size_t lane = 0; lane < (whole_frames ? lanes_each * workers.size() : 2); ++lane) {
            const auto worker = whole_frames ? std::optional{workers[lane % workers.size()]} : std::nullopt;
            std::mutex* turn = pace == Pace::on_demand ? &turns[lane % turns.size()] : nullptr;
            lanes.emplace_back(&Runner::run_lane, &runner, worker, lane / workers.size(), turn);
        }
    }
    runner.finish();
}

} // namespace angara::engine
