#include "cli/render_job.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/error.h"
#include "base/file.h"
#include "cli/render_files.h"
#include "common/background_renderer.h"
#include "common/signals.h"
#include "controller/scene_controller.h"
#include "image/composite.h"
#include "image/see_through.h"
#include "session/corrections.h"
#include "session/fingerprints.h"
#include "session/frame_runner.h"
#include "session/report.h"
#include "session/video.h"

namespace angara::cli {
namespace {

namespace fs = std::filesystem;
using namespace engine;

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

const fs::path& main_output(const RenderCommand& command) {
    if (!command.outputs.empty()) return command.outputs.front();
    return command.videos.empty() ? command.checkpoint.file.value() : command.videos.front();
}

/// Of each scene, where the options alone tell.
std::optional<std::size_t> known_frame_count(const SequenceOptions& options) {
    if (options.variant == "all") return {};
    if (options.frames) return options.frames->count();
    if (options.turntable) return *options.turntable;
    return options.whole_animation ? std::nullopt : std::optional<std::size_t>{1};
}

using Videos = std::vector<std::shared_ptr<VideoEncoder>>;

/// Signals do not wait for ffmpeg, only for the file.
void add_to_videos(const Videos& videos, std::size_t index, const Image& image, const Log& log) {
    for (const std::shared_ptr<VideoEncoder>& video : videos) {
        const std::optional<std::string> bytes = video->add(index, image);
        if (!bytes) continue;
        const auto postponed = postpone_signals();
        write_file_atomically(video->path(), *bytes);
        log.print(LogLevel::notice, "Wrote {}", video->path().string());
    }
}

class RenderJob {
public:
    RenderJob(const RenderCommand& command, Console& console, Farm* farm)
        : command_(command), console_(console), farm_(farm), leads_(farm == nullptr || farm->leads()),
          log_(command.renderer.log), controller_(log_), starting_renderer_(start_renderer(command.renderer)),
          preview_(std::in_place, leads_ ? command.preview : PreviewOptions{}, main_output(command).filename().string(),
                   log_) {}

    [[noreturn]] void run() {
        open_next_scene();
        is_batch_ = frames_in_scene() > 1 || command_.scenes.size() > 1;
        if (farm_ != nullptr) farm_->begin(job_description());
        if (leads_ || is_batch_) {
            render_frames();
        } else {
            assist();
        }
        console_.end_progress();
        if (farm_ != nullptr) farm_->finish(tally_);
        if (!postponed_) postponed_ = postpone_signals();
        if (leads_) report();
        preview_.reset();
        if (renderer_ != nullptr && !renderer_->finish_compiling(std::chrono::milliseconds{200})) {
            // Else a slow device would begin the same compilation in every run, and never get to help.
            log_.write(LogLevel::notice, "The outputs are complete; waiting for a device to cache its kernels");
            postponed_.unlock();
            renderer_->finish_compiling(command_.renderer.cache.stall_timeout);
        }
        if (leads_ && !tally_.failed.empty()) {
            fail(tally_.failure_kind, "{} of {} scenes could not be rendered: {}", tally_.failed.size(),
                 command_.scenes.size(), fmt::join(tally_.failed, ", "));
        }
        // From here, so that a signal that came too late does not disown the files, and a large scene is not freed
        // first.
        console_.exit(0);
    }

private:
    /// Of several scenes, a process reads only those that it renders.
    std::string job_description() const {
        if (command_.scenes.size() > 1) return fmt::format("{} scenes", command_.scenes.size());
        return fmt::format("{} frames of {}", frames_in_scene(), sequence_.value().contents());
    }

    void render_frames() {
        std::size_t expected = frames_in_scene() * command_.scenes.size();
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

    bool shares_frames() const { return farm_ != nullptr && is_batch_; }

    /// Only once there is a frame, so that a bad file is reported as such on a machine without a device.
    Renderer& renderer() {
        const Stopwatch watch;
        if (renderer_ == nullptr) renderer_ = starting_renderer_.get();
        times_.discovery += watch.seconds();
        return *renderer_;
    }

    const fs::path& scene_path() const { return command_.scenes[opened_ - 1]; }

    std::size_t frames_in_scene() const {
        return sequence_ ? sequence_->variants().size() * sequence_->frames().count() : 0;
    }

    /// Leaves no sequence after the last.
    void open_next_scene() {
        sequence_.reset();
        while (!sequence_ && opened_ < command_.scenes.size()) {
            ++opened_;
            begun_in_scene_ = 0;
            fingerprint_.reset();
            if (const auto count = known_frame_count(command_.sequence); count && shares_frames()) {
                // Only a process that gets a frame of it reads it.
                claimed_ = farm_->claim_frame(opened_);
                if (*claimed_ >= *count) continue;
            }
            const Stopwatch watch;
            attempt([&] {
                sequence_.emplace(scene_path(), command_.import_options, command_.overrides, command_.sequence);
                std::vector<std::string> names;
                for (const auto& variant : sequence_->variants()) names.push_back(variant.value_or(""));
                check_variants(command_, names);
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
            if (error.kind() == ErrorKind::output || command_.scenes.size() == 1) throw;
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
        while (!task && (sequence_ || opened_ < command_.scenes.size())) {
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
            fingerprint_.emplace(sequence_->contents(), command_.import_options, command_.overrides, command_.sequence);
        FilmRecord made = record_of(*task.scene, fingerprint_->of_frame(*task.scene, frame, variant), task.settings);
        made.output = sequence_->output();
        return made;
    }

    /// Gives the frame its checkpoint and its other processes. Returns null where it needs no keeper.
    std::shared_ptr<CheckpointKeeper> link(FrameTask& task, const FrameFiles& files, int frame,
                                           const std::optional<std::string>& variant) {
        std::shared_ptr<CheckpointKeeper> keeper;
        if (CheckpointOptions options = command_.checkpoint; options.file || options.range) {
            options.file = files.checkpoint;
            options.needs_see_through =
                shows_through_glass(files.images, sequence_->output()) ||
                (!files.videos.empty() && shows_through_glass(ImageFormat::jpeg, sequence_->output()));
            FilmRecord made = record(task, frame, variant);
            made.revision =
                revision_of({sequence_->scene(frame, variant), *task.scene, task.settings, sequence_->relit()});
            task.links.keeper = keeper = std::make_shared<CheckpointKeeper>(options, std::move(made), log_);
        }
        if (farm_ != nullptr && !is_batch_) {
            renderer().prepare(*task.scene, task.settings);
            task.links.remotes = farm_->wait_for_followers(record(task, frame, variant));
        }
        return keeper;
    }

    FrameFiles files_of(int frame, const std::optional<std::string>& variant) const {
        return {command_,
                {scene_path().stem().string(), variant.value_or("default"),
                 command_.sequence.has_frames() ? std::optional{frame} : std::nullopt}};
    }

    /// A video needs every frame, so it is kept or made as a whole.
    void begin_videos(const std::optional<std::string>& variant) {
        const FrameRange& range = sequence_->frames();
        videos_.clear();
        bool is_kept = command_.skip_existing;
        for (int frame = range.first; is_kept && frame <= range.last; frame += range.step)
            is_kept = files_of(frame, variant).exist();
        if (is_kept) return;
        for (const fs::path& path : files_of(range.first, variant).videos) {
            videos_.push_back(std::make_shared<VideoEncoder>(path, range.count(), command_.sequence.fps / range.step,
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
        if (place == 0 && !files.videos.empty()) begin_videos(variant);
        const double share = 1.0 / static_cast<double>(frames_in_scene() * command_.scenes.size());
        if (command_.skip_existing && videos_.empty() && files.exist()) {
            const std::lock_guard lock{mutex_};
            ++tally_.skipped;
            share_skipped_ += share;
            return {};
        }
        prepare_files(command_, files);

        const Stopwatch watch;
        FrameTask task{controller_.compile(sequence_->scene(frame, variant)), sequence_->settings(frame)};
        const double build_seconds = watch.seconds();
        times_.build += build_seconds;
        if (!is_batch_) {
            task.watcher.progress = [this, settings = task.settings](const Progress& progress) {
                console_.show_progress(progress, settings);
                return true;
            };
        }
        preview_->watch(task.watcher, sequence_->output());
        if (!files.has_picture()) task.watcher.take_film = [](Film&, const AovPlan&) {};
        task.finish = [this, files, share, place, build_seconds, videos = videos_, settings = task.settings,
                       output = sequence_->output(), keeper = link(task, files, frame, variant)](RenderResult& result) {
            if (!is_batch_) {
                console_.end_progress();
                log_summary(result, settings, log_);
            }
            if (keeper && keeper->lacks_see_through()) remove_see_through(result.image);
            add_to_videos(videos, place, result.image, log_);
            write_frame(result, files, output, {.build = build_seconds}, share);
            if (keeper) keeper->check_written();
        };
        if (command_.scenes.size() > 1)
            task.fail = [this, scene = scene_path()](const Error& error) { record_failure(scene, error); };
        return task;
    }

    void write_frame(const RenderResult& result, const FrameFiles& files, const OutputOptions& output, StageTimes times,
                     double share) {
        if (files.has_picture()) preview_->show(result.image, output);
        auto postponed = postpone_signals();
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
        if (!is_batch_) {
            postponed_ = std::move(postponed);
        } else if (leads_) {
            console_.show_progress(std::min(share_written_ / (1 - share_skipped_), 1.0), watch_.seconds());
        }
    }

    void report() {
        if (command_.profile) write_profile(*command_.profile, tally_.totals, log_);
        times_.write = tally_.write_seconds;
        times_.total = watch_.seconds();
        if (command_.stats && !has_stats_for_each_frame(command_))
            write_file_atomically(*command_.stats, statistics_json(tally_.totals, times_));
        if (is_batch_ || tally_.skipped > 0) {
            log_.print(LogLevel::notice, "Rendered {} frame{} in {:.1f} s{}", tally_.written,
                       tally_.written == 1 ? "" : "s", times_.total,
                       tally_.skipped > 0 ? fmt::format(", and kept {} that existed", tally_.skipped) : "");
        }
        log_.print(LogLevel::stage, "Done in {:.2f} s", times_.total);
    }

    const RenderCommand& command_;
    Console& console_;
    Farm* const farm_;
    const bool leads_;
    const Log log_;
    const Stopwatch watch_;
    bool is_batch_ = false;
    std::shared_lock<std::shared_mutex> postponed_;

    // The frame source's own.
    SceneController controller_;
    std::future<Renderer*> starting_renderer_;
    Renderer* renderer_ = nullptr;
    std::optional<Sequence> sequence_;
    std::optional<SceneFingerprint> fingerprint_;
    /// Of the variant whose frames are being begun.
    Videos videos_;
    std::size_t opened_ = 0, begun_in_scene_ = 0;
    /// A frame of the open scene that the farm has given, and that has not begun.
    std::optional<std::size_t> claimed_;
    StageTimes times_;

    std::optional<Preview> preview_;
    /// Guards what follows.
    std::mutex mutex_;
    Tally tally_;
    double share_written_ = 0, share_skipped_ = 0;
};

} // namespace

void run_render(RenderCommand& command, Console& console, Farm* farm) {
    if (command.outputs.empty() && !command.checkpoint.file)
        fail(ErrorKind::input, "--output is required, unless there is a --checkpoint; see `angara render --help`");
    std::ranges::copy_if(command.outputs, std::back_inserter(command.videos), is_video);
    std::erase_if(command.outputs, is_video);
    if (farm != nullptr && farm->size() > 1 && !command.videos.empty()) {
        fail(ErrorKind::input,
             "{}: several ranks cannot write one video; write the frames as pictures, with -o '####.png'",
             command.videos.front().string());
    }
    command.import_options.log = command.renderer.log = console.log();
    command.renderer.profile = command.profile.has_value();
    SequenceOptions& sequence = command.sequence;
    sequence.whole_animation =
        sequence.animation && (!command.videos.empty() || main_output(command).native().find('#') != std::string::npos);
    if (sequence.shutter > 0 && !sequence.has_frames())
        fail(ErrorKind::input, "--shutter needs something that moves; give --frames or --turntable");
    // The others may lack the folders of what only the lead writes.
    if (farm == nullptr || farm->leads()) check_outputs(command);
    RenderJob{command, console, farm}.run();
}

} // namespace angara::cli
