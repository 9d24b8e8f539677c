#include "cli/render_job.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "api/frame_runner.h"
#include "api/report.h"
#include "base/error.h"
#include "base/file.h"
#include "cli/render_files.h"
#include "common/background_renderer.h"
#include "common/signals.h"
#include "controller/scene_controller.h"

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

void log_summary(const RenderResult& result, const Log& log) {
    log.print(LogLevel::notice, "Rendered {}x{} with {} sample{} a pixel in {:.2f} s ({:.3g} Msamples/s)",
              result.image.window.width, result.image.window.height, result.samples_per_pixel,
              result.samples_per_pixel == 1 ? "" : "s", result.render_seconds,
              1e-6 * result.samples / result.render_seconds);
}

class RenderJob {
public:
    RenderJob(const RenderCommand& command, Console& console)
        : command_(command), console_(console), log_(command.renderer.log), controller_(log_),
          starting_renderer_(start_renderer(command.renderer)),
          preview_(std::in_place, command.preview, command.outputs.front().filename().string(), log_) {}

    [[noreturn]] void run() {
        open_next_scene();
        is_batch_ = frames_in_scene() > 1 || command_.scenes.size() > 1;
        run_frames([&] { return next_frame(); }, frames_in_scene() * command_.scenes.size(),
                   [&]() -> Renderer& { return renderer(); });
        console_.end_progress();
        if (!postponed_) postponed_ = postpone_signals();
        report();
        preview_.reset();
        if (renderer_ != nullptr && !renderer_->finish_compiling(std::chrono::milliseconds{200})) {
            // Else a slow device would begin the same compilation in every run, and never get to help.
            log_.write(LogLevel::notice, "The outputs are complete; waiting for a device to cache its kernels");
            postponed_.unlock();
            renderer_->finish_compiling(command_.renderer.cache.stall_timeout);
        }
        if (!failed_.empty()) {
            fail(failure_kind_, "{} of {} scenes could not be rendered: {}", failed_.size(), command_.scenes.size(),
                 fmt::join(failed_, ", "));
        }
        // From here, so that a signal that came too late does not disown the files, and a large scene is not freed
        // first.
        console_.exit(0);
    }

private:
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
        if (std::ranges::count(failed_, scene.string()) > 0) return;
        log_.warn("{} is left out: {}", scene.string(), error.what());
        if (failed_.empty()) failure_kind_ = error.kind();
        failed_.push_back(scene.string());
    }

    std::optional<FrameTask> next_frame() {
        std::optional<FrameTask> task;
        while (!task) {
            if (begun_in_scene_ >= frames_in_scene()) open_next_scene();
            if (!sequence_) break;
            attempt([&] { task = prepare_frame(begun_in_scene_++); });
        }
        return task;
    }

    /// Returns nothing for one that is finished already.
    std::optional<FrameTask> prepare_frame(std::size_t index) {
        const FrameRange& range = sequence_->frames();
        const std::optional<std::string>& variant = sequence_->variants()[index / range.count()];
        const int frame = range.first + static_cast<int>(index % range.count()) * range.step;
        const FrameFiles files{command_,
                               {scene_path().stem().string(), variant.value_or("default"),
                                command_.sequence.has_frames() ? std::optional{frame} : std::nullopt}};
        const double share = 1.0 / static_cast<double>(frames_in_scene() * command_.scenes.size());
        if (command_.skip_existing && files.exist()) {
            const std::lock_guard lock{mutex_};
            ++skipped_;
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
        task.finish = [this, files, share, build_seconds, output = sequence_->output()](RenderResult& result) {
            write_frame(result, files, output, {.build = build_seconds}, share);
        };
        if (command_.scenes.size() > 1)
            task.fail = [this, scene = scene_path()](const Error& error) { record_failure(scene, error); };
        return task;
    }

    void write_frame(const RenderResult& result, const FrameFiles& files, const OutputOptions& output, StageTimes times,
                     double share) {
        if (!is_batch_) {
            console_.end_progress();
            log_summary(result, log_);
        }
        preview_->show(result.image, output);
        auto postponed = postpone_signals();
        const Stopwatch watch;
        for (const fs::path& image : files.images) {
            write_image(image, result.image, output);
            const bool beside = !result.image.views.empty() && output_format(image) != ImageFormat::exr;
            log_.print(LogLevel::notice, "Wrote {}{}", image.string(),
                       beside ? ", and a file for each AOV beside it" : "");
        }
        times.write = watch.seconds();
        times.total =
            times.build + result.compile_seconds + result.render_seconds + result.denoise_seconds + times.write;
        if (files.stats) write_file_atomically(*files.stats, statistics_json(result, times));

        const std::lock_guard lock{mutex_};
        add_to_totals(totals_, result);
        write_seconds_ += times.write;
        ++written_;
        share_written_ += share;
        if (is_batch_) {
            console_.show_progress(std::min(share_written_ / (1 - share_skipped_), 1.0), watch_.seconds());
        } else {
            postponed_ = std::move(postponed);
        }
    }

    void report() {
        if (command_.profile) write_profile(*command_.profile, totals_, log_);
        times_.write = write_seconds_;
        times_.total = watch_.seconds();
        if (command_.stats && !has_stats_for_each_frame(command_))
            write_file_atomically(*command_.stats, statistics_json(totals_, times_));
        if (is_batch_ || skipped_ > 0) {
            log_.print(LogLevel::notice, "Rendered {} frame{} in {:.1f} s{}", written_, written_ == 1 ? "" : "s",
                       times_.total, skipped_ > 0 ? fmt::format(", and kept {} that existed", skipped_) : "");
        }
        log_.print(LogLevel::stage, "Done in {:.2f} s", times_.total);
    }

    const RenderCommand& command_;
    Console& console_;
    const Log log_;
    const Stopwatch watch_;
    bool is_batch_ = false;
    std::shared_lock<std::shared_mutex> postponed_;

    // The frame source's own.
    SceneController controller_;
    std::future<Renderer*> starting_renderer_;
    Renderer* renderer_ = nullptr;
    std::optional<Sequence> sequence_;
    std::size_t opened_ = 0, begun_in_scene_ = 0;
    StageTimes times_;

    std::optional<Preview> preview_;
    /// Guards what follows.
    std::mutex mutex_;
    RenderResult totals_;
    std::size_t written_ = 0, skipped_ = 0;
    double write_seconds_ = 0, share_written_ = 0, share_skipped_ = 0;
    std::vector<std::string> failed_;
    ErrorKind failure_kind_ = ErrorKind::input;
};

} // namespace

void run_render(RenderCommand& command, Console& console) {
    command.import_options.log = command.renderer.log = console.log();
    command.renderer.profile = command.profile.has_value();
    SequenceOptions& sequence = command.sequence;
    sequence.whole_animation = sequence.animation && command.outputs.front().native().find('#') != std::string::npos;
    if (sequence.shutter > 0 && !sequence.has_frames())
        fail(ErrorKind::input, "--shutter needs something that moves; give --frames or --turntable");
    check_outputs(command);
    RenderJob{command, console}.run();
}

} // namespace angara::cli
