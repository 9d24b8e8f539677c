// Runs a batch: takes its frames from their scenes to their files.

#include <algorithm>

#include <fmt/ranges.h>

#include "base/file.h"
#include "image/composite.h"
#include "image/see_through.h"
#include "library/bitmap_files.h"
#include "library/options.h"
#include "library/preview_feed.h"
#include "library/scene_state.h"
#include "library/session_state.h"
#include "library/staging.h"
#include "session/checkpointer.h"
#include "session/corrections.h"
#include "session/farm_protocol.h"
#include "session/fingerprints.h"
#include "session/frame_runner.h"
#include "session/output_files.h"
#include "session/report.h"
#include "session/video.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

void write_profile(const fs::path& path, const RenderResult& result, const Log& log) {
    std::vector<QueueReport> reports;
    for (const WorkerStatistics& worker : result.workers) {
        reports.push_back(worker.queue);
        if (!worker.queue.kernels.empty()) log.write(LogLevel::notice, format_kernel_times(worker.queue));
    }
    write_file_atomically(path, format_trace(reports));
}

void log_summary(const RenderResult& result, const RenderSettings& settings, const Log& log) {
    if (result.samples == 0) return;
    const Window window = settings.crop.value_or(Window{0, 0, settings.width, settings.height});
    log.print(LogLevel::notice, "Rendered {}x{} with {} sample{} a pixel in {:.2f} s ({:.3g} Msamples/s)", window.width,
              window.height, result.samples_per_pixel, result.samples_per_pixel == 1 ? "" : "s", result.render_seconds,
              1e-6 * result.samples / result.render_seconds);
}

double fraction_done(const Progress& progress, const RenderSettings& settings) {
    if (!settings.time_limit) return progress.total > 0 ? 1.0 * progress.done / progress.total : 0;
    // Under a time limit `progress.total` is a forecast, which would make a bar go back and forth.
    const Window window = settings.crop.value_or(Window{0, 0, settings.width, settings.height});
    const double by_samples = progress.done / (1.0 * window.width * window.height * settings.samples);
    return std::min(1.0, std::max(by_samples, progress.seconds / *settings.time_limit));
}

const fs::path& main_output(const BatchPlan& plan) {
    if (!plan.outputs.empty()) return plan.outputs.front();
    return plan.videos.empty() ? plan.checkpoint.file.value() : plan.videos.front();
}

/// Of each scene, where the options alone tell.
std::optional<std::size_t> known_frame_count(const SequenceOptions& options) {
    if (options.variant == "all") return {};
    if (options.frames) return options.frames->count();
    if (options.turntable) return *options.turntable;
    return options.whole_animation ? std::nullopt : std::optional<std::size_t>{1};
}

/// Throws an input error where the frame or its batch would write to one of `inputs`.
void check_spared(const std::set<fs::path>& inputs, const BatchPlan& plan, const FrameFiles& frame) {
    std::vector<fs::path> outputs = frame.images;
    outputs.insert(outputs.end(), frame.videos.begin(), frame.videos.end());
    for (const auto& file : {frame.stats, frame.checkpoint, plan.stats, plan.profile}) {
        if (file) outputs.push_back(*file);
    }
    for (const fs::path& output : outputs) {
        std::error_code error;
        if (std::ranges::any_of(inputs, [&](const fs::path& input) { return equivalent(input, output, error); }))
            fail(ErrorKind::input, "{} is an image of the scene and would be overwritten; give the output another name",
                 output.string());
    }
}

using Videos = std::vector<std::shared_ptr<VideoEncoder>>;

/// An exit does not wait for ffmpeg, only for the file.
void add_to_videos(const Videos& videos, std::size_t index, const Image& image, const ExitGuard& guard,
                   const Log& log) {
    for (const std::shared_ptr<VideoEncoder>& video : videos) {
        const std::optional<std::string> bytes = video->add(index, image);
        if (!bytes) continue;
        const ExitHold hold = guard.hold();
        write_file_atomically(video->path(), *bytes);
        log.print(LogLevel::notice, "Wrote {}", video->path().string());
    }
}

class BatchJob {
public:
    BatchJob(detail::SessionState& session, const std::vector<SceneSource>& scenes, const BatchPlan& plan,
             const JobCallbacks& callbacks, FarmProtocol* farm)
        : session_(session), scenes_(scenes), plan_(plan), callbacks_(callbacks), farm_(farm),
          leads_(farm == nullptr || farm->leads()), log_(session.options.log),
          was_cancelled_(session.watch_for_cancel()), controller_(log_),
          preview_(leads_ ? callbacks.preview : nullptr) {}

    BatchResult run() {
        open_next_scene();
        has_many_frames_ = frames_in_scene() > 1 || plan_.scenes.size() > 1;
        if (farm_ != nullptr) farm_->begin(job_description());
        if (leads_ || has_many_frames_) {
            render_frames();
        } else {
            assist();
        }
        end_progress();
        if (farm_ != nullptr) farm_->finish(tally_);
        if (!hold_) hold_ = plan_.exit_guard.hold();
        if (leads_) report();
        return {tally_.written, tally_.skipped, is_cut_short_, tally_.failed, tally_.failure_kind, std::move(hold_)};
    }

private:
    /// A rank cannot stop alone, since the others would wait for it.
    bool is_cancelled() const { return farm_ == nullptr && was_cancelled_(); }

    void show_progress(double fraction, double seconds) const {
        if (callbacks_.progress) callbacks_.progress(fraction, seconds);
    }

    void end_progress() {
        if (!std::exchange(has_ended_progress_, true) && callbacks_.progress_ended) callbacks_.progress_ended();
    }

    /// Of several scenes, a process reads only those that it renders.
    std::string job_description() {
        if (plan_.scenes.size() > 1) return fmt::format("{} scenes", plan_.scenes.size());
        std::set<std::string> contents = sequence_.value().contents();
        if (!origin_.is_as_loaded) {
            const Scene first = sequence_->scene(sequence_->frames().first, sequence_->variants().front());
            contents = {compiled_digest(*controller_.compile(first))};
        }
        return fmt::format("{} frames of {}", frames_in_scene(), contents);
    }

    void render_frames() {
        std::size_t expected = frames_in_scene() * plan_.scenes.size();
        if (shares_frames()) expected = std::max<std::size_t>(expected / farm_->size(), 2);
        const auto started_renderer = [&]() -> Renderer& { return renderer(); };
        run_frames([&] { return next_frame(); }, expected, started_renderer,
                   shares_frames() ? Pace::on_demand : Pace::ahead);
    }

    /// Samples for the process that leads the job's one frame.
    void assist() {
        const int frame = sequence_.value().frames().first;
        const std::optional<std::string>& variant = sequence_->variants().front();
        const FrameTask task{controller_.compile(sequence_->scene(frame, variant)), sequence_->settings(frame)};
        renderer().prepare(*task.scene, task.settings);
        renderer().assist(task.scene, task.settings, *farm_->follow(record(task, frame, variant)));
    }

    bool shares_frames() const { return farm_ != nullptr && has_many_frames_; }

    /// Only once there is a frame, so that a bad file is reported as such on a machine without a device.
    Renderer& renderer() {
        const Stopwatch watch;
        if (renderer_ == nullptr) renderer_ = &session_.renderer();
        times_.discovery += watch.seconds();
        return *renderer_;
    }

    const fs::path& scene_path() const { return plan_.scenes[opened_ - 1]; }

    std::size_t frames_in_scene() const {
        return sequence_ ? sequence_->variants().size() * sequence_->frames().count() : 0;
    }

    /// Leaves no sequence after the last.
    void open_next_scene() {
        sequence_.reset();
        while (!sequence_ && opened_ < plan_.scenes.size()) {
            ++opened_;
            begun_in_scene_ = 0;
            fingerprint_.reset();
            if (const auto count = known_frame_count(plan_.sequence); count && shares_frames()) {
                // Only a process that gets a frame of it reads it.
                claimed_ = farm_->claim_frame(opened_);
                if (*claimed_ >= *count) continue;
            }
            const Stopwatch watch;
            attempt([&] {
                const SceneAndSettings loaded = scenes_[opened_ - 1].load();
                sequence_ = detail::sequence_of(loaded.scene, loaded.settings, log_, plan_.sequence, plan_.look);
                origin_ = detail::Access::state(loaded.scene).origin;
                bitmap_files_ = detail::bitmap_files(detail::model_of(loaded.scene));
                std::vector<std::string> names;
                for (const auto& variant : sequence_->variants()) names.push_back(variant.value_or(""));
                check_variants(plan_, names);
                log_.print(LogLevel::stage, "Read {} in {:.2f} s", scene_path().string(), watch.seconds());
            });
            times_.import += watch.seconds();
        }
    }

    /// A fault of the open scene closes it.
    void attempt(const std::function<void()>& work) {
        try {
            work();
        } catch (const Error& error) {
            if (error.kind() == ErrorKind::output || plan_.scenes.size() == 1) throw;
            record_failure(scene_path(), error);
            sequence_.reset();
        }
    }

    void record_failure(const fs::path& scene, const Error& error) {
        const std::lock_guard lock{mutex_};
        if (std::ranges::count(tally_.failed, scene.string()) > 0) return;
        log_.warn("{} is left out: {}", scene.string(), error.what());
        if (tally_.failed.empty()) tally_.failure_kind = error.kind();
        tally_.failed.push_back(scene.string());
    }

    std::size_t next_index() {
        if (!shares_frames()) return begun_in_scene_++;
        return claimed_ ? *std::exchange(claimed_, {}) : farm_->claim_frame(opened_);
    }

    std::optional<FrameTask> next_frame() {
        std::optional<FrameTask> task;
        while (!task && (sequence_ || opened_ < plan_.scenes.size())) {
            if (is_cancelled()) {
                is_cut_short_ = is_cut_short_ || begun_in_scene_ < frames_in_scene() || opened_ < plan_.scenes.size();
                break;
            }
            if (const std::size_t index = sequence_ ? next_index() : 0; index < frames_in_scene()) {
                attempt([&] { task = prepare_frame(index); });
            } else {
                open_next_scene();
            }
        }
        return task;
    }

    FilmRecord record(const FrameTask& task, int frame, const std::optional<std::string>& variant) {
        if (!fingerprint_)
            fingerprint_.emplace(sequence_->contents(), origin_.import, origin_.overrides, plan_.sequence);
        FilmRecord made = record_of(*task.scene, fingerprint_->of_frame(*task.scene, frame, variant), task.settings);
        if (!origin_.is_as_loaded) made.scene.source = made.scene.compiled;
        made.output = sequence_->output();
        return made;
    }

    /// Gives the frame its checkpoint and its other processes. Returns null where it needs no checkpointer.
    std::shared_ptr<Checkpointer> link(FrameTask& task, const FrameFiles& files, int frame,
                                       const std::optional<std::string>& variant) {
        std::shared_ptr<Checkpointer> keeper;
        if (CheckpointOptions options = plan_.checkpoint; options.file || options.range) {
            options.file = files.checkpoint;
            const bool needs_see_through =
                shows_through_glass(files.images, sequence_->output()) ||
                (!files.videos.empty() && shows_through_glass(ImageFormat::jpeg, sequence_->output()));
            FilmRecord made = record(task, frame, variant);
            made.revision =
                revision_of({sequence_->scene(frame, variant), *task.scene, task.settings, sequence_->relit()});
            ExitGuard guard = plan_.exit_guard;
            guard.is_exiting = [this, given = guard.is_exiting] { return is_cancelled() || (given && given()); };
            task.links.keeper = keeper =
                std::make_shared<Checkpointer>(options, needs_see_through, std::move(made), std::move(guard), log_);
        }
        if (farm_ != nullptr && !has_many_frames_) {
            renderer().prepare(*task.scene, task.settings);
            task.links.remotes = farm_->wait_for_followers(record(task, frame, variant));
        }
        return keeper;
    }

    FrameFiles files_of(int frame, const std::optional<std::string>& variant) const {
        return {plan_,
                {scene_path().stem().string(), variant.value_or("default"),
                 plan_.sequence.has_frames() ? std::optional{frame} : std::nullopt}};
    }

    /// A video needs every frame, so it is kept or made as a whole.
    void begin_videos(const std::optional<std::string>& variant) {
        const FrameRange& range = sequence_->frames();
        videos_.clear();
        bool is_kept = plan_.skip_existing;
        for (int frame = range.first; is_kept && frame <= range.last; frame += range.step)
            is_kept = files_of(frame, variant).exist();
        if (is_kept) return;
        for (const fs::path& path : files_of(range.first, variant).videos) {
            videos_.push_back(std::make_shared<VideoEncoder>(path, range.count(), plan_.sequence.fps / range.step,
                                                             sequence_->output(), sequence_->settings(0).transparent));
        }
    }

    /// Returns nothing for one that is finished already.
    std::optional<FrameTask> prepare_frame(std::size_t index) {
        const FrameRange& range = sequence_->frames();
        const std::optional<std::string>& variant = sequence_->variants()[index / range.count()];
        const std::size_t place = index % range.count();
        const int frame = range.first + static_cast<int>(place) * range.step;
        const FrameFiles files = files_of(frame, variant);
        check_spared(bitmap_files_, plan_, files);
        if (place == 0 && !files.videos.empty()) begin_videos(variant);
        const double share = 1.0 / static_cast<double>(frames_in_scene() * plan_.scenes.size());
        if (plan_.skip_existing && videos_.empty() && files.exist()) {
            const std::lock_guard lock{mutex_};
            ++tally_.skipped;
            share_skipped_ += share;
            return {};
        }
        prepare_files(plan_, files);

        const Stopwatch watch;
        FrameTask task{controller_.compile(sequence_->scene(frame, variant)), sequence_->settings(frame)};
        const double build_seconds = watch.seconds();
        times_.build += build_seconds;
        const std::shared_ptr<Checkpointer> keeper = link(task, files, frame, variant);
        task.watcher.progress = [this, keeper, settings = task.settings](const Progress& progress) {
            if (!has_many_frames_ && (progress.done > 0 || progress.seconds > 0))
                show_progress(fraction_done(progress, settings), progress.seconds);
            // A checkpoint first gets the samples so far.
            if (!is_cancelled() || (keeper && keeper->is_keeping())) return true;
            is_cut_short_ = true;
            return false;
        };
        preview_.watch(task.watcher, sequence_->output());
        if (!files.has_picture()) task.watcher.take_film = [](Film&, const AovPlan&) {};
        task.finish = [this, files, share, place, build_seconds, videos = videos_, settings = task.settings,
                       output = sequence_->output(), keeper](RenderResult& result) {
            if (!has_many_frames_) {
                end_progress();
                log_summary(result, settings, log_);
            }
            if (keeper && keeper->lacks_see_through()) remove_see_through(result.image);
            add_to_videos(videos, place, result.image, plan_.exit_guard, log_);
            write_frame(result, files, output, {.build = build_seconds}, share);
            if (keeper) keeper->check_written();
        };
        if (plan_.scenes.size() > 1)
            task.fail = [this, scene = scene_path()](const Error& error) { record_failure(scene, error); };
        return task;
    }

    void write_frame(const RenderResult& result, const FrameFiles& files, const OutputOptions& output, StageTimes times,
                     double share) {
        if (files.has_picture()) preview_.show(result.image, result.samples_per_pixel, output);
        ExitHold hold = plan_.exit_guard.hold();
        const Stopwatch watch;
        write_images(files.images, result.image, output, log_);
        times.write = watch.seconds();
        times.total =
            times.build + result.compile_seconds + result.render_seconds + result.denoise_seconds + times.write;
        if (files.stats) write_file_atomically(*files.stats, statistics_json(result, times));

        const std::lock_guard lock{mutex_};
        add_to_totals(tally_.totals, result);
        tally_.write_seconds += times.write;
        ++tally_.written;
        // The lead of a farm takes its own part to be like the others'.
        share_written_ += share * static_cast<double>(farm_ != nullptr ? farm_->size() : 1);
        if (!has_many_frames_) {
            hold_ = std::move(hold);
        } else if (leads_) {
            show_progress(std::min(share_written_ / (1 - share_skipped_), 1.0), watch_.seconds());
        }
    }

    void report() {
        if (plan_.profile) write_profile(*plan_.profile, tally_.totals, log_);
        times_.write = tally_.write_seconds;
        times_.total = watch_.seconds();
        if (plan_.stats && !has_stats_for_each_frame(plan_))
            write_file_atomically(*plan_.stats, statistics_json(tally_.totals, times_));
        if (has_many_frames_ || tally_.skipped > 0) {
            log_.print(LogLevel::notice, "Rendered {} frame{} in {:.1f} s{}", tally_.written,
                       tally_.written == 1 ? "" : "s", times_.total,
                       tally_.skipped > 0 ? fmt::format(", and kept {} that existed", tally_.skipped) : "");
        }
        log_.print(LogLevel::stage, "Done in {:.2f} s", times_.total);
    }

    detail::SessionState& session_;
    const std::vector<SceneSource>& scenes_;
    const BatchPlan& plan_;
    const JobCallbacks& callbacks_;
    FarmProtocol* const farm_;
    const bool leads_;
    const Log log_;
    const Stopwatch watch_;
    const std::function<bool()> was_cancelled_;
    /// Whether there is more than one frame.
    bool has_many_frames_ = false;
    bool has_ended_progress_ = false;
    std::atomic<bool> is_cut_short_ = false;
    ExitHold hold_;

    // Only `next_frame` uses these while frames render.
    SceneController controller_;
    Renderer* renderer_ = nullptr;
    std::optional<Sequence> sequence_;
    detail::Origin origin_;
    std::set<fs::path> bitmap_files_;
    std::optional<SceneFingerprint> fingerprint_;
    /// Of the variant whose frames are being begun.
    Videos videos_;
    std::size_t opened_ = 0, begun_in_scene_ = 0;
    /// A frame of the open scene that the farm has given, and that has not begun.
    std::optional<std::size_t> claimed_;
    StageTimes times_;

    detail::PreviewFeed preview_;
    /// Guards what follows.
    std::mutex mutex_;
    Tally tally_;
    double share_written_ = 0, share_skipped_ = 0;
};

void check_ranges(const BatchOptions& options) {
    const SequenceOptions& sequence = options.sequence;
    constexpr int limit = FrameRange::limit;
    if (const auto [first, last, step] = sequence.frames.value_or(FrameRange{});
        first < -limit || last < first || last > limit || step < 1 || step > limit)
        fail(ErrorKind::input, "the frames {}:{}:{} must rise, and stay within {} of 0", first, last, step, limit);
    if (const int views = sequence.turntable.value_or(1); views < 1 || views > limit)
        fail(ErrorKind::input, "the turntable has {} views; it must have from 1 to {}", views, limit);
    if (!sequence.turned.empty() && !sequence.turntable) fail(ErrorKind::input, "objects turn only on a turntable");
    if (!(sequence.fps > 0 && std::isfinite(sequence.fps)))
        fail(ErrorKind::input, "there are {} frames in a second; it must be more than 0", sequence.fps);
    if (!(sequence.shutter >= 0 && std::isfinite(sequence.shutter)))
        fail(ErrorKind::input, "the shutter is {}; it must be 0 or more", sequence.shutter);
    if (sequence.shutter > 0 && !sequence.has_frames())
        fail(ErrorKind::input, "--shutter needs something that moves; give --frames or --turntable");

    const CheckpointOptions& checkpoint = options.checkpoint;
    if (const auto [first, last] = checkpoint.range.value_or(SampleSpan{});
        last < first || last >= RenderSettings::max_samples)
        fail(ErrorKind::input, "the samples {}:{} must rise, and stay below {}", first, last,
             RenderSettings::max_samples);
    if (!(checkpoint.interval >= 0))
        fail(ErrorKind::input, "the time between checkpoints is {}; it must be 0 or more", checkpoint.interval);
    if (checkpoint.resume && !checkpoint.file) fail(ErrorKind::input, "resuming needs a checkpoint's file");
    if (options.outputs.empty() && !checkpoint.file) fail(ErrorKind::input, "a batch needs an output or a checkpoint");
}

BatchResult run_batch(detail::SessionState& session, const std::vector<SceneSource>& scenes,
                      const BatchOptions& options, const JobCallbacks& callbacks) {
    std::optional<FarmProtocol> farm;
    if (options.farm != nullptr) farm.emplace(*options.farm, session.options.log);

    BatchPlan plan{options,
                   {},
                   {},
                   overridden({}, detail::with_look({}, options.look)),
                   session.options.dump_kernels,
                   callbacks.exit_guard};
    if (scenes.empty()) fail(ErrorKind::input, "a batch needs a scene");
    for (const SceneSource& scene : scenes) plan.scenes.push_back(scene.name);
    std::ranges::copy_if(plan.outputs, std::back_inserter(plan.videos), is_video);
    std::erase_if(plan.outputs, is_video);
    if (farm && farm->size() > 1 && !plan.videos.empty()) {
        fail(ErrorKind::input,
             "{}: several ranks cannot write one video; write the frames as pictures, with -o '####.png'",
             plan.videos.front().string());
    }
    check_ranges(options);
    if (plan.sequence.animation && (!plan.videos.empty() || main_output(plan).native().find('#') != std::string::npos))
        plan.sequence.whole_animation = true;
    // The other ranks may lack the folders of what only the lead writes.
    if (!farm || farm->leads()) check_outputs(plan);
    return BatchJob{session, scenes, plan, callbacks, farm ? &*farm : nullptr}.run();
}

} // namespace
} // namespace angara::engine

namespace angara {

BatchResult render_batch(Session& session, const std::vector<SceneSource>& scenes, const BatchOptions& options,
                         const JobCallbacks& callbacks) {
    return engine::run_batch(detail::Access::state(session), scenes, options, callbacks);
}

BatchResult render_batch(Session& session, const Scene& scene, const RenderSettings& settings,
                         const BatchOptions& options, const JobCallbacks& callbacks) {
    BatchOptions sparing = options;
    std::ranges::copy(detail::Access::state(scene).shot.files, std::back_inserter(sparing.inputs));
    return render_batch(session, {{"scene", [&] { return SceneAndSettings{scene, settings}; }}}, sparing, callbacks);
}

} // namespace angara
