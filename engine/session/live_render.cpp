#include "session/live_render.h"

#include <algorithm>
#include <condition_variable>
#include <future>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "base/free_memory.h"
#include "base/stopwatch.h"
#include "controller/compiled_scene.h"
#include "controller/scene_controller.h"
#include "denoise/channels.h"
#include "denoise/oidn.h"
#include "film/denoise_channels.h"
#include "film/resolve.h"
#include "image/develop.h"
#include "image/view.h"
#include "render/denoiser_error.h"
#include "session/draft_size.h"
#include "session/report.h"

namespace angara::engine {
namespace {

using namespace std::chrono_literals;

struct Request {
    std::uint64_t revision = 0;
    /// Is compiled where the frame has no scene.
    Scene scene;
    LiveFrame frame;
    bool moving = false;
};

struct Failure {
    std::uint64_t revision = 0;
    std::string message;
    std::exception_ptr error;
};

/// Unwinds the work on a revision when there is a later one.
struct Outdated {};

RenderSettings reduced(RenderSettings settings, int reduction) {
    settings.width = (settings.width + reduction - 1) / reduction;
    settings.height = (settings.height + reduction - 1) / reduction;
    return settings;
}

Bitmap blank_bitmap(int width, int height) {
    Bitmap rgba{"", width, height, 4};
    rgba.samples.resize(std::size_t{4} * width * height, std::byte{255});
    return rgba;
}

Bitmap with_alpha(const Bitmap& rgb) {
    Bitmap rgba = blank_bitmap(rgb.width, rgb.height);
    for (std::size_t pixel = 0; 3 * pixel < rgb.samples.size(); ++pixel)
        std::copy_n(&rgb.samples[3 * pixel], 3, &rgba.samples[4 * pixel]);
    return rgba;
}

OutputOptions output_of(const LiveLook& look) {
    return {.exposure = look.exposure, .tonemap = look.tonemap, .background = look.background};
}

Bitmap draw(const Image& image, const LiveLook& look) {
    const auto view = std::ranges::find(image.views, look.view, &View::name);
    if (view == image.views.end()) return develop(image, output_of(look), true);
    return with_alpha(draw_view(image, *view, output_of(look)));
}

} // namespace

struct LiveRender::State {
    State(RendererOptions chosen, std::function<void()> on_change, SessionMode its_mode)
        : options(std::move(chosen)), changed(std::move(on_change)), mode(its_mode), controller(options.log) {}

    template <typename Change>
    void update(const Change& change) {
        const std::lock_guard lock{mutex};
        change();
        news.notify_all();
    }

    template <typename Read>
    auto read(const Read& get) {
        const std::lock_guard lock{mutex};
        return get();
    }

    /// With the lock held.
    bool is_outdated() const { return stopping || cancelling || request; }
    bool is_idle() const { return !request && !busy; }

    bool is_interactive() const { return mode == SessionMode::interactive || mode == SessionMode::display; }

    std::uint64_t submit(Request next) {
        const std::lock_guard lock{mutex};
        next.revision = ++revisions;
        request = std::move(next);
        progress = {};
        news.notify_all();
        return revisions;
    }

    void find_devices() {
        options.interactive = is_interactive();
        try {
            renderer.emplace(options);
            discovery.set_value();
        } catch (...) {
            discovery.set_exception(std::current_exception());
        }
    }

    void run() {
        // While the first scene loads. A failure shows with that scene.
        find_devices();
        attempt(0, [&] { discovered.get(); });
        for (;;) {
            std::unique_lock lock{mutex};
            news.wait(lock, [&] { return is_outdated() || look_is_new; });
            if (stopping) return;
            std::optional<Request> next = std::exchange(request, {});
            busy = true;
            lock.unlock();
            attempt(next ? next->revision : draft.revision, [&] {
                if (next) {
                    render(std::move(*next));
                } else {
                    publish(true);
                }
            });
            update([&] { busy = cancelling = false; });
            if (changed && mode != SessionMode::display) changed();
        }
    }

    void attempt(std::uint64_t revision, const std::function<void()>& work) {
        try {
            work();
        } catch (const Outdated&) {
            return;
        } catch (const std::exception& error) {
            update([&] { failure = {revision, error.what(), std::current_exception()}; });
            if (changed) changed();
        }
    }

    void render(Request job) {
        discovered.get();
        if (is_interactive()) return render_interactively(std::move(job));
        draft = {.revision = job.revision, .scene = scene_of(job), .output = job.frame.output};
        try {
            refine(job.frame.settings, true);
        } catch (const DenoiserError& error) {
            // The noisy picture becomes the last snapshot.
            RenderResult& noisy = error.noisy();
            stamp_header(noisy, job.frame.settings);
            keep(std::move(noisy.image), noisy.samples_per_pixel, noisy.render_seconds, std::move(noisy.workers));
            publish(false);
            throw Error{error.kind(), error.what()};
        }
    }

    std::shared_ptr<const CompiledScene> scene_of(const Request& job) {
        return job.frame.scene ? job.frame.scene : controller.compile(job.scene, job.frame.settings);
    }

    void render_interactively(Request job) {
        RenderSettings& settings = job.frame.settings;
        settings.time_limit.reset();
        settings.crop.reset();
        if (settings.denoiser) settings.aovs.emplace_back("denoise");
        denoiser = std::exchange(settings.denoiser, {}).value_or(Denoiser::regression);
        validate(settings);
        const std::shared_ptr<const CompiledScene> scene = scene_of(job);

        const int reduction = draft_size.reduction();
        RenderSettings first = reduced(settings, reduction);
        first.samples = 1;
        first.noise_threshold.reset();
        std::erase(first.aovs, "denoise");
        draft = {.revision = job.revision, .scene = scene, .reduction = reduction, .output = job.frame.output};
        draft.seed = settings.seed;
        show_draft(first);

        // The next change is probably near, and would have to wait for whatever the devices had begun.
        if (!idle_for(job.moving ? 100ms : 0ms)) return;
        if (!job.moving) draft.reduction = 1;
        refine(reduced(settings, draft.reduction), !job.moving);
    }

    void show_draft(RenderSettings settings) {
        const LiveLook wanted = read([&] { return look; });
        if (wanted.view.empty()) settings.aovs.clear();
        FrameWatcher watcher{[&](const Progress&) { return !read([&] { return stopping || cancelling; }); }};
        Bitmap display;
        std::future<Bitmap> blank;
        // A paused render needs the image for a new look.
        const bool needs_compositing = draft.scene->has_catcher || (draft.scene->has_clear_glass && wanted.background);
        if (mode == SessionMode::display && wanted.view.empty() && !needs_compositing &&
            !read([&] { return paused; })) {
            // New memory takes a while to touch, and the devices are at work meanwhile.
            blank = std::async(std::launch::async, blank_bitmap, settings.width, settings.height);
            watcher.take_film = [&](const Film& film, const AovPlan&) {
                display = blank.get();
                develop_film(film, output_of(wanted), display.samples);
            };
        }
        RenderResult result = renderer->render(draft.scene, settings, watcher);
        if (result.cancelled) return;

        const Stopwatch drawing;
        keep(std::move(result.image), 1, result.render_seconds, std::move(result.workers));
        if (watcher.take_film) shown.image.reset();
        if (shown.image && mode == SessionMode::display) display = draw(*shown.image, wanted);
        draft_size.record(result.render_seconds + drawing.seconds());
        hand_over(shown, std::move(display));
    }

    /// Has another thread do what takes a while, so that a change need not wait for it. Throws `Outdated` if one comes.
    template <typename Work>
    auto aside(Work work) {
        std::erase_if(strays, [](const auto& stray) { return stray.wait_for(0s) == std::future_status::ready; });
        std::packaged_task<decltype(work())()> task{std::move(work)};
        auto result = task.get_future();
        strays.push_back(std::async(std::launch::async, [this, run = std::move(task)]() mutable {
            std::exchange(run, {})();
            update([] {});
        }));
        std::unique_lock lock{mutex};
        news.wait(lock, [&] { return is_outdated() || result.wait_for(0s) == std::future_status::ready; });
        if (is_outdated()) throw Outdated{};
        return result.get();
    }

    /// Also for as long as it is paused. Returns false where the revision is outdated.
    bool idle_for(std::chrono::milliseconds time) {
        const auto end = std::chrono::steady_clock::now() + time;
        std::unique_lock lock{mutex};
        while (!is_outdated()) {
            if (look_is_new) {
                lock.unlock();
                publish(true);
                lock.lock();
            } else if (paused) {
                news.wait(lock);
            } else if (std::chrono::steady_clock::now() >= end ||
                       news.wait_until(lock, end) == std::cv_status::timeout) {
                return !is_outdated();
            }
        }
        return false;
    }

    /// Returns false where the revision is outdated.
    bool report(const Progress& now) {
        const std::lock_guard lock{mutex};
        if (!is_outdated()) progress = now;
        return !is_outdated();
    }

    void refine(const RenderSettings& settings, bool is_final) {
        double sampled = 0, idle = 0, next_picture = 0, next_denoising = 0;
        FrameWatcher watcher{.interval = is_interactive() ? 1ms : 20ms};
        watcher.progress = [&](const Progress& now) {
            sampled = now.seconds - idle;
            if (!report(now)) return false;
            if (read([&] { return look_is_new; }) && publish(false)) next_picture = next_denoising = 0;
            return true;
        };
        watcher.wants_film = [&] { return sampled >= next_picture || read([&] { return paused; }); };
        watcher.show_film = [&](const UnfinishedFrame& frame) {
            if (!frame.has_planes || read([&] { return is_outdated(); })) return;
            const auto least = static_cast<int>(frame.film.sample_range().first);
            // Noise between two denoised pictures would flicker.
            const bool is_due = read([&] { return paused || !look.denoise; }) || sampled >= next_denoising;
            const Stopwatch watch;
            if (least > 0 && is_due) {
                keep(aside([film = frame.film, plan = frame.aovs]() mutable {
                         return resolve(film, plan, film.take_planes());
                     }),
                     least, sampled, frame.workers);
                publish(true);
                next_denoising = sampled + 2 * watch.seconds();
            }
            next_picture = sampled + std::max(std::clamp(sampled / 4, 0.1, 2.0), 4 * watch.seconds());
            idle_for(0ms);
            idle += watch.seconds();
        };
        if (mode == SessionMode::final_image) watcher = {watcher.progress, watcher.interval};
        RenderResult result = renderer->render(draft.scene, settings, watcher);
        if (result.cancelled) return;
        if (mode != SessionMode::display) stamp_header(result, settings);
        keep(std::move(result.image), result.samples_per_pixel, sampled, std::move(result.workers));
        shown.converged = is_final;
        publish(true);
    }

    void keep(Image image, int samples, double seconds, std::vector<WorkerStatistics> workers) {
        image.attributes[samples_attribute] = samples;
        shown = draft;
        shown.image = std::make_shared<const Image>(std::move(image));
        shown.samples = samples;
        shown.seconds = seconds;
        shown.workers = std::move(workers);
        denoised.reset();
    }

    /// Draws the kept image with the present look. Returns whether that should be denoised, and is not.
    bool publish(bool devices_are_idle) {
        const LiveLook wanted = read([&] {
            look_is_new = false;
            return look;
        });
        if (!shown.image) return false;
        const bool denoise = wanted.denoise && shown.image->find(noise_channel_names().front()) != nullptr;
        if (denoise && !denoised && devices_are_idle) denoised = std::make_shared<const Image>(denoise_shown());
        LivePicture next = shown;
        if (denoise && denoised) next.image = denoised;
        Bitmap display;
        if (mode == SessionMode::display)
            display = aside([image = next.image, wanted] { return draw(*image, wanted); });
        hand_over(next, std::move(display));
        return denoise && !denoised;
    }

    Image denoise_shown() {
        if (denoiser == Denoiser::regression) {
            Image image = *shown.image;
            renderer->denoise(image, false);
            return image;
        }
        // On a processor it takes seconds, and cannot be interrupted.
        return aside([this, noisy = shown.image, revision = shown.revision] {
            const std::lock_guard one_at_a_time{oidn_mutex};
            if (read([&] { return stopping || revisions != revision; })) throw Outdated{};
            Image image = *noisy;
            denoise_with_oidn(image, options.devices, options.log);
            return image;
        });
    }

    void hand_over(LivePicture next, Bitmap display) {
        next.display = std::move(display);
        auto drawn = std::make_shared<const LivePicture>(std::move(next));
        update([&] { picture.swap(drawn); });
        if (changed) changed();
    }

    // The thread's own.
    RendererOptions options;
    const std::function<void()> changed;
    const SessionMode mode;
    SceneController controller;
    std::optional<Renderer> renderer;
    Denoiser denoiser = Denoiser::regression;
    DraftSize draft_size;
    /// What the revision's pictures have in common, and the latest of them before it is drawn.
    LivePicture draft, shown;
    std::shared_ptr<const Image> denoised;

    /// Once it is ready without an error, any thread may use `renderer`.
    std::promise<void> discovery;
    const std::shared_future<void> discovered = discovery.get_future();

    /// Guards what follows.
    std::mutex mutex;
    std::condition_variable news;
    std::uint64_t revisions = 0;
    std::optional<Request> request;
    LiveLook look;
    bool look_is_new = false, paused = false, stopping = false;
    /// Whether the thread is at work on a revision, and whether it is to abandon that.
    bool busy = false, cancelling = false;
    Progress progress;
    std::shared_ptr<const LivePicture> picture;
    Failure failure;

    std::mutex oidn_mutex;
    /// Of `aside`; they use the locks until they end.
    std::vector<std::future<void>> strays;
    std::thread thread;
};

LiveRender::LiveRender(RendererOptions options, std::function<void()> changed, SessionMode mode)
    : state_(std::make_unique<State>(std::move(options), std::move(changed), mode)) {
    state_->thread = std::thread{[state = state_.get()] { state->run(); }};
    // A scene that loads meanwhile could take the memory that the drivers count on.
    if (is_memory_tight()) state_->discovered.wait();
}

LiveRender::~LiveRender() {
    state_->update([&] { state_->stopping = true; });
    state_->thread.join();
}

std::uint64_t LiveRender::restart(Scene scene, RenderSettings settings, bool moving, OutputOptions output) {
    return state_->submit(
        {.scene = std::move(scene), .frame = {nullptr, std::move(settings), std::move(output)}, .moving = moving});
}

std::uint64_t LiveRender::restart(LiveFrame frame, bool moving) {
    return state_->submit({.frame = std::move(frame), .moving = moving});
}

void LiveRender::cancel() {
    state_->update([&] {
        state_->request.reset();
        state_->cancelling = state_->busy;
    });
}

void LiveRender::set_look(const LiveLook& look) {
    state_->update([&] {
        state_->look_is_new = state_->look_is_new || state_->look != look;
        state_->look = look;
    });
}

void LiveRender::set_paused(bool paused) {
    state_->update([&] { state_->paused = paused; });
}

std::shared_ptr<const LivePicture> LiveRender::picture() const {
    return state_->read([&] { return state_->picture; });
}

std::string LiveRender::error() const {
    return state_->read([&] { return state_->failure.revision == state_->revisions ? state_->failure.message : ""; });
}

bool LiveRender::is_preparing() const {
    return state_->read([&] {
        return std::max(state_->picture ? state_->picture->revision : 0, state_->failure.revision) < state_->revisions;
    });
}

std::shared_ptr<const LivePicture> LiveRender::wait_for(std::uint64_t revision, bool converged,
                                                        std::chrono::milliseconds timeout) const {
    const std::shared_ptr<const LivePicture>& picture = state_->picture;
    const auto is_there = [&] {
        return picture && picture->revision >= revision && (picture->converged || !converged);
    };
    std::unique_lock lock{state_->mutex};
    state_->news.wait_for(lock, timeout, [&] { return is_there() || state_->failure.revision >= revision; });
    return is_there() ? picture : nullptr;
}

bool LiveRender::wait_until_idle(std::chrono::milliseconds timeout) const {
    std::unique_lock lock{state_->mutex};
    return state_->news.wait_for(lock, timeout, [&] { return state_->is_idle(); });
}

std::shared_ptr<const LivePicture> LiveRender::result() const {
    std::unique_lock lock{state_->mutex};
    state_->news.wait(lock, [&] { return state_->is_idle(); });
    const Failure& failure = state_->failure;
    if (failure.error && failure.revision == state_->revisions) std::rethrow_exception(failure.error);
    const std::shared_ptr<const LivePicture>& picture = state_->picture;
    return picture && picture->revision == state_->revisions && picture->converged ? picture : nullptr;
}

Progress LiveRender::progress() const {
    return state_->read([&] { return state_->progress; });
}

Renderer& LiveRender::renderer() const {
    state_->discovered.get();
    return state_->renderer.value();
}

} // namespace angara::engine
