#include "library/batch_job.h"

#include <algorithm>
#include <deque>

#include "base/first_error.h"
#include "image/composite.h"
#include "import/unreadable_scene.h"
#include "library/batch_scene.h"
#include "library/bitmap_files.h"
#include "library/preview_feed.h"
#include "library/session_state.h"
#include "session/batch_report.h"
#include "session/output_checks.h"

namespace angara::engine {
namespace {

/// Of each scene, where the options alone tell.
std::optional<std::size_t> known_frame_count(const SequenceOptions& options) {
    if (options.variant == "all") return {};
    if (options.frames) return options.frames->count();
    if (options.turntable) return *options.turntable;
    return options.whole_animation ? std::nullopt : std::optional<std::size_t>{1};
}

/// Also where it throws, `inputs` gets the scene's files, as far as they are known.
SceneAndSettings load_noting_inputs(const SceneSource& source, std::set<std::filesystem::path>& inputs) {
    try {
        SceneAndSettings loaded = source.load();
        inputs = detail::input_files(loaded.scene);
        return loaded;
    } catch (const UnreadableScene& error) {
        inputs = {error.files().begin(), error.files().end()};
        throw;
    }
}

class BatchJob {
public:
    BatchJob(detail::SessionState& session, const std::vector<SceneSource>& scenes, const BatchPlan& plan,
             const JobCallbacks& callbacks)
        : session_(session), sources_(scenes), plan_(plan), log_(session.options.log),
          was_cancelled_(session.watch_for_cancel()),
          farm_(plan.farm != nullptr ? std::make_unique<FarmProtocol>(*plan.farm, log_) : nullptr),
          leads_(!farm_ || farm_->leads()), report_(plan, callbacks, log_),
          preview_(leads_ ? callbacks.preview : nullptr), claims_(claim_shared_files(plan)),
          has_claimed_(scenes.size()) {
        for (std::size_t index = 0; index < scenes.size(); ++index) waiting_.push_back(index);
    }

    BatchResult run() {
        // The other ranks may lack the folders of what only the lead writes.
        if (leads_) check_outputs(plan_);
        if (leads_ && has_many_scenes() && may_replace_files(plan_)) claim_files_of_all_scenes();
        open_next_scene();
        has_many_frames_ = frames_in_scene() > 1 || has_many_scenes();
        // Of several scenes, a process reads only those that it renders.
        if (farm_) {
            farm_->begin(has_many_scenes() ? fmt::format("{} scenes", sources_.size()) : scene_->description(),
                         was_cancelled_);
        }
        if (leads_ || has_many_frames_) {
            render_frames();
            retry_scenes_alone();
        } else {
            assist();
        }
        report_.end_progress();
        Tally& tally = report_.tally();
        if (farm_) farm_->finish(tally);
        if (!hold_) hold_ = plan_.exit_guard.hold();
        if (leads_) report_.finish(times_, has_many_frames_);
        return {tally.written, tally.skipped, tally.is_cut_short, tally.failed, tally.failure_kind, std::move(hold_)};
    }

private:
    bool has_many_scenes() const { return sources_.size() > 1; }
    bool shares_frames() const { return farm_ && (has_many_frames_ || has_many_scenes()); }
    bool is_cancelled() const { return was_cancelled_() || (farm_ && farm_->is_cancelled()); }
    std::size_t frames_in_scene() const { return scene_ ? scene_->size() : 0; }

    /// Only once there is a frame, so that a bad file is reported as such on a machine without a device.
    Renderer& renderer() {
        const Stopwatch watch;
        if (renderer_ == nullptr) renderer_ = &session_.renderer();
        times_.discovery += watch.seconds();
        return *renderer_;
    }

    /// An early scene's output could be a later one's texture, which only reading that scene tells.
    void claim_files_of_all_scenes() {
        const Stopwatch watch;
        for (std::size_t index = 0; index < sources_.size() && !was_cancelled_(); ++index) {
            SceneController controller;
            std::optional<BatchScene> scene;
            std::set<std::filesystem::path> inputs;
            error_of([&] {
                scene.emplace(load_noting_inputs(sources_[index], inputs), sources_[index].name, plan_, controller,
                              Log{});
            });
            has_claimed_[index] = scene.has_value();
            if (scene) {
                scene->claim_files(claims_);
            } else {
                // It is reported in its turn, but its files are spared too.
                for (const std::filesystem::path& input : inputs) claims_.add_input(input);
            }
        }
        times_.import += watch.seconds();
    }

    void render_frames() {
        std::size_t expected = frames_in_scene() * (1 + waiting_.size());
        if (shares_frames()) expected = std::max<std::size_t>(expected / farm_->size(), 2);
        const auto started_renderer = [&]() -> Renderer& { return renderer(); };
        run_frames([&] { return next_frame(); }, expected, started_renderer,
                   shares_frames() ? Pace::on_demand : Pace::ahead);
    }

    /// Scenes overlap in time, so the one that runs out of memory need not be the one that took it.
    void retry_scenes_alone() {
        is_retrying_ = true;
        for (const std::size_t index : short_of_memory_) {
            close_scene();
            waiting_ = {index};
            render_frames();
        }
    }

    /// Samples for the process that leads the job's one frame.
    void assist() {
        const BatchFrame frame = scene_->frame(0);
        const FrameTask task = scene_->compile(frame);
        renderer().prepare(*task.scene, task.settings);
        renderer().assist(task.scene, task.settings, *farm_->follow(scene_->record(task, frame)));
    }

    /// Leaves no scene after the last.
    void open_next_scene() {
        scene_.reset();
        while (!scene_ && !waiting_.empty()) {
            current_ = waiting_.front();
            waiting_.pop_front();
            begun_in_scene_ = 0;
            if (const auto count = known_frame_count(plan_.sequence); count && shares_frames()) {
                // Only a process that gets a frame of it reads it.
                given_ = farm_->claim_frame(current_);
                if (*given_ >= *count) continue;
            }
            const Stopwatch watch;
            attempt([&] { open_scene(watch); });
            times_.import += watch.seconds();
        }
    }

    void open_scene(const Stopwatch& watch) {
        scene_ =
            std::make_unique<BatchScene>(sources_[current_].load(), sources_[current_].name, plan_, *controller_, log_);
        log_.print(LogLevel::stage, "Read {} in {:.2f} s", sources_[current_].name.string(), watch.seconds());
        const bool writes = leads_ || has_many_scenes() || scene_->size() > 1;
        if (writes && !has_claimed_[current_]) scene_->claim_files(claims_);
        has_claimed_[current_] = true;
        if (farm_ && has_many_scenes() && scene_->size() > 1) farm_->agree_on_scene(current_, scene_->description());
    }

    /// Also frees what the controller keeps of it.
    void close_scene() {
        scene_.reset();
        videos_.clear();
        controller_ = std::make_unique<SceneController>(log_);
    }

    /// A fault of the open scene closes it.
    void attempt(const std::function<void()>& work) {
        const std::optional<Error> error = error_of(work);
        if (!error) return;
        if (!has_many_scenes()) throw Error{*error};
        close_scene();
        leave_out(current_, *error);
    }

    /// On any thread.
    void leave_out(std::size_t scene, const Error& error) {
        if (error.kind() != ErrorKind::device || farm_ || is_retrying_)
            return report_.leave_out(sources_[scene].name, error);
        const std::lock_guard lock{mutex_};
        short_of_memory_.insert(scene);
    }

    std::size_t next_index() {
        if (!shares_frames()) return begun_in_scene_++;
        return given_ ? *std::exchange(given_, {}) : farm_->claim_frame(current_);
    }

    std::optional<FrameTask> next_frame() {
        std::optional<FrameTask> task;
        while (!task && (scene_ || !waiting_.empty()) && !report_.gives_up()) {
            if (is_cancelled()) {
                if (begun_in_scene_ < frames_in_scene() || !waiting_.empty()) report_.note_cut_short();
                break;
            }
            if (const std::size_t index = scene_ ? next_index() : 0; index < frames_in_scene()) {
                attempt([&] { task = prepare_frame(index); });
            } else {
                open_next_scene();
            }
        }
        return task;
    }

    /// A video needs every frame, so it is kept or made as a whole.
    void begin_videos(std::size_t first) {
        const Sequence& sequence = scene_->sequence();
        const FrameRange& range = sequence.frames();
        const std::vector<std::filesystem::path> files = scene_->files(scene_->frame(first)).videos;
        const auto is_sound = [&](const std::filesystem::path& file) { return is_sound_video(file, range.count()); };
        bool is_kept = plan_.skip_existing && std::ranges::all_of(files, is_sound);
        for (int place = 0; is_kept && place < range.count(); ++place)
            is_kept = scene_->files(scene_->frame(first + place)).are_finished();
        videos_.clear();
        if (is_kept) return;
        for (const std::filesystem::path& file : files) {
            videos_.push_back(std::make_shared<VideoEncoder>(file, range.count(), sequence.fps() / range.step,
                                                             sequence.output(), sequence.settings(0).transparent));
        }
    }

    /// Returns nothing for one that is finished already.
    std::optional<FrameTask> prepare_frame(std::size_t index) {
        const BatchFrame frame = scene_->frame(index);
        const FrameFiles files = scene_->files(frame);
        if (frame.place == 0 && !files.videos.empty()) begin_videos(index);
        const double share = 1.0 / static_cast<double>(frames_in_scene() * sources_.size());
        if (files.videos.empty() ? plan_.skip_existing && files.are_finished() : videos_.empty()) {
            report_.add_skipped(share);
            return {};
        }
        // Once the work has begun, a path that has gone bad costs only its own file.
        if (const auto error = error_of([&] { prepare_files(plan_, files); }); error && renderer_ == nullptr)
            throw Error{*error};

        const Stopwatch watch;
        FrameTask task = scene_->compile(frame);
        FrameTarget target{files, scene_->sequence().output(), videos_, frame.place, nullptr, watch.seconds()};
        times_.build += target.build_seconds;
        if (plan_.checkpoint.file || plan_.checkpoint.range)
            task.links.keeper = target.checkpointer = make_checkpointer(task, frame, files);
        if (farm_ && !has_many_frames_) {
            renderer().prepare(*task.scene, task.settings);
            task.links.remotes = farm_->wait_for_followers(scene_->record(task, frame));
        }
        follow(task, std::move(target), share);
        return task;
    }

    std::shared_ptr<Checkpointer> make_checkpointer(const FrameTask& task, const BatchFrame& frame,
                                                    const FrameFiles& files) {
        CheckpointOptions options = plan_.checkpoint;
        options.file = files.checkpoint;
        const OutputOptions& output = scene_->sequence().output();
        const bool needs_see_through = shows_through_glass(files.images, output) ||
                                       (!files.videos.empty() && shows_through_glass(ImageFormat::jpeg, output));
        FilmRecord record = scene_->record(task, frame);
        record.revision = scene_->revision(task, frame);
        ExitGuard guard = plan_.exit_guard;
        guard.is_exiting = [this, given = guard.is_exiting] { return is_cancelled() || (given && given()); };
        return std::make_shared<Checkpointer>(options, needs_see_through, std::move(record), std::move(guard), log_);
    }

    /// Gives the task what it calls while it renders, and at its end.
    void follow(FrameTask& task, FrameTarget target, double share) {
        task.watcher.progress = [this, keeper = target.checkpointer,
                                 settings = task.settings](const Progress& progress) {
            if (!has_many_frames_) report_.show_sampling(progress, settings);
            // A checkpoint first gets the samples so far.
            if (!is_cancelled() || (keeper && keeper->is_keeping())) return true;
            report_.note_cut_short();
            return false;
        };
        preview_.watch(task.watcher, target.output);
        if (!target.files.has_picture()) task.watcher.take_film = [](Film&, const AovPlan&) {};
        task.finish = [this, to = std::move(target), share,
                       settings = task.settings](RenderResult& result, const std::optional<Error>& denoiser_error) {
            if (!has_many_frames_) report_.end_sampling(result, settings);
            WrittenFrame written = write_frame(to, result, denoiser_error, plan_.exit_guard, log_);
            report_.add_written(result, written, has_many_frames_ ? std::optional{share} : std::nullopt);
            if (!has_many_frames_) hold_ = std::move(written.hold);
            if (to.files.has_picture()) preview_.show(result.image, result.samples_per_pixel, to.output);
        };
        if (has_many_scenes()) task.fail = [this, scene = current_](const Error& error) { leave_out(scene, error); };
    }

    detail::SessionState& session_;
    const std::vector<SceneSource>& sources_;
    const BatchPlan& plan_;
    const Log log_;
    const std::function<bool()> was_cancelled_;
    /// Null for a process that is alone.
    const std::unique_ptr<FarmProtocol> farm_;
    const bool leads_;
    BatchReport report_;
    detail::PreviewFeed preview_;
    bool has_many_frames_ = false, is_retrying_ = false;
    ExitHold hold_;

    // Only `next_frame` uses these while frames render. Scenes are known by their index in `sources_`.
    FileClaims claims_;
    std::vector<bool> has_claimed_;
    std::deque<std::size_t> waiting_;
    std::unique_ptr<SceneController> controller_ = std::make_unique<SceneController>(log_);
    Renderer* renderer_ = nullptr;
    std::unique_ptr<BatchScene> scene_;
    std::size_t current_ = 0, begun_in_scene_ = 0;
    /// A frame of the open scene that the farm has given, and that has not begun.
    std::optional<std::size_t> given_;
    /// Of the variant whose frames are being begun.
    Videos videos_;
    StageTimes times_;

    /// Guards the scenes that are to get a second try.
    std::mutex mutex_;
    std::set<std::size_t> short_of_memory_;
};

} // namespace

BatchResult run_batch(detail::SessionState& session, const std::vector<SceneSource>& scenes, const BatchPlan& plan,
                      const JobCallbacks& callbacks) {
    return BatchJob{session, scenes, plan, callbacks}.run();
}

} // namespace angara::engine
