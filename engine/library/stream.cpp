// The public FrameStream: a queue in front of `run_frames`, and a future for each frame behind it.

#include "angara/stream.h"

#include <condition_variable>
#include <deque>
#include <future>
#include <limits>
#include <thread>

#include "base/first_error.h"
#include "library/image_state.h"
#include "library/session_state.h"
#include "library/staging.h"
#include "session/frame_runner.h"

namespace angara {

using namespace detail;

namespace {

struct PushedFrame {
    std::future<SceneAndSettings> loaded;
    std::optional<std::filesystem::path> output;
    SaveOptions look;
    /// A frame that is dropped breaks this promise, which ends the wait for it.
    std::promise<Image> image;

    /// What `step` throws becomes the frame's result.
    template <typename Step>
    void attempt(const Step& step) {
        try {
            guarded(step);
        } catch (...) {
            image.set_exception(std::current_exception());
        }
    }
};

} // namespace

struct detail::StreamState {
public:
    StreamState(SessionState& session, ExitGuard exit_guard)
        : session_(session), exit_guard_(std::move(exit_guard)), session_is_cancelled_(session.watch_for_cancel()),
          thread_([this] { run(); }) {}
    ~StreamState() { cancel(); }
    StreamState(const StreamState&) = delete;
    StreamState& operator=(const StreamState&) = delete;

    void push(std::shared_ptr<PushedFrame> frame) {
        const std::lock_guard lock{mutex_};
        if (has_ended_) return;
        images_.push_back(frame->image.get_future());
        waiting_.push_back(std::move(frame));
        news_.notify_all();
    }

    std::optional<Image> next() {
        std::unique_lock lock{mutex_};
        if (images_.empty()) return std::nullopt;
        std::future<Image> image = std::move(images_.front());
        images_.pop_front();
        lock.unlock();
        try {
            return image.get();
        } catch (const std::future_error&) {
            if (is_cancelled()) return std::nullopt;
            engine::fail(ErrorKind::internal, "the frame was dropped after a failure; the log has the cause");
        }
    }

    void cancel() {
        const std::lock_guard lock{mutex_};
        is_cancelled_ = true;
        news_.notify_all();
    }

private:
    bool is_cancelled() const { return is_cancelled_ || session_is_cancelled_(); }

    void run() {
        const auto render = [this] {
            engine::run_frames([this] { return next_task(); }, std::numeric_limits<std::size_t>::max(),
                               [this]() -> engine::Renderer& { return session_.renderer(); });
        };
        // A frame's own errors go to its promise. Any other, such as a lack of threads, drops the frames in flight.
        while (const std::optional<Error> error = engine::error_of([&] { guarded(render); }))
            session_.options.log.warn("{}", error->what());

        // Dropping a frame waits for its scene to load, so that happens after the lock is released.
        std::deque<std::shared_ptr<PushedFrame>> dropped;
        const std::lock_guard lock{mutex_};
        has_ended_ = true;
        dropped.swap(waiting_);
    }

    /// Waits for a frame that can be built. Returns nothing only after a cancellation.
    std::optional<engine::FrameTask> next_task() {
        std::optional<engine::FrameTask> task;
        while (!task) {
            std::unique_lock lock{mutex_};
            news_.wait(lock, [&] { return is_cancelled() || !waiting_.empty(); });
            if (is_cancelled()) break;
            const std::shared_ptr<PushedFrame> frame = std::move(waiting_.front());
            waiting_.pop_front();
            lock.unlock();
            frame->attempt([&] { task = prepare(frame); });
        }
        return task;
    }

    engine::LiveFrame compile(const SceneAndSettings& loaded) {
        const std::lock_guard building{session_.controller_mutex};
        return compile_still(loaded.scene, loaded.settings, session_.controller, session_.options.log,
                             &session_.stager);
    }

    engine::FrameTask prepare(const std::shared_ptr<PushedFrame>& frame) {
        if (frame->output) check_image_path(*frame->output, frame->look);
        const engine::LiveFrame still = compile(frame->loaded.get());
        // A lack of devices is then this frame's error.
        session_.renderer();

        engine::FrameTask task{still.scene, still.settings};
        task.watcher.progress = [this](const Progress&) { return !is_cancelled(); };
        task.fail = [frame](const Error& error) { frame->image.set_exception(std::make_exception_ptr(error)); };
        task.finish = [this, frame, output = still.output](engine::RenderResult& result,
                                                           const std::optional<Error>& denoiser_error) {
            frame->attempt([&] {
                if (denoiser_error) throw Error{*denoiser_error};
                const Image image = make_image(std::move(result.image), result.samples_per_pixel, output);
                if (frame->output) {
                    const ExitHold hold = exit_guard_.hold();
                    image.save(*frame->output, frame->look);
                }
                frame->image.set_value(image);
            });
        };
        return task;
    }

    SessionState& session_;
    const ExitGuard exit_guard_;
    const std::function<bool()> session_is_cancelled_;
    std::atomic<bool> is_cancelled_ = false;

    /// Guards what follows.
    std::mutex mutex_;
    std::condition_variable news_;
    std::deque<std::shared_ptr<PushedFrame>> waiting_;
    std::deque<std::future<Image>> images_;
    bool has_ended_ = false;

    /// The last member, since it uses the others until it is joined.
    std::jthread thread_;
};

FrameStream::FrameStream(Session& session, const ExitGuard& exit_guard)
    : state_(guarded([&] { return std::make_unique<StreamState>(Access::state(session), exit_guard); })) {}
FrameStream::~FrameStream() = default;
FrameStream::FrameStream(FrameStream&&) noexcept = default;
FrameStream& FrameStream::operator=(FrameStream&&) noexcept = default;

void FrameStream::push(const SceneSource& scene, const std::optional<std::filesystem::path>& output,
                       const SaveOptions& look) {
    guarded([&] {
        Access::state(*this).push(
            std::make_shared<PushedFrame>(PushedFrame{std::async(std::launch::async, scene.load), output, look}));
    });
}

void FrameStream::push(const Scene& scene, const RenderSettings& settings) {
    std::promise<SceneAndSettings> copy;
    copy.set_value({scene, settings});
    Access::state(*this).push(std::make_shared<PushedFrame>(PushedFrame{copy.get_future()}));
}

std::optional<Image> FrameStream::next() { return Access::state(*this).next(); }

void FrameStream::cancel() { Access::state(*this).cancel(); }

} // namespace angara
