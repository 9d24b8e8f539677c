// Runs a data set: takes its views to their files.

#include "angara/dataset.h"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/file.h"
#include "base/first_error.h"
#include "base/stopwatch.h"
#include "dataset/folder.h"
#include "dataset/option_checks.h"
#include "dataset/view_stage.h"
#include "library/bitmap_files.h"
#include "library/options.h"
#include "library/session_state.h"
#include "library/staging.h"
#include "scene/variants.h"
#include "session/fingerprints.h"
#include "session/frame_runner.h"
#include "session/frame_writer.h"
#include "session/report.h"

namespace angara::engine {
namespace {

constexpr int most_failures_in_a_row = 3;

/// Tells an edited scene from every other, whatever its view is: by what the kernels read, and by its instances.
std::string digest_of_edited(Scene scene, DatasetInstances level) {
    const std::string instances = instances_json({scene, scene.nodes.size(), level});
    scene.view = scene.nodes.size();
    scene.nodes.push_back({.name = "dataset camera", .camera = scene.cameras.size()});
    scene.cameras.emplace_back();
    return compiled_digest(*SceneController{}.compile(scene)) + digest(instances).hex();
}

struct LoadedDataset {
    Dataset dataset;
    /// The options that the scene was loaded with, which hold for its sky maps too.
    ImportOptions import;
    std::set<std::filesystem::path> inputs;
};

LoadedDataset load_dataset(const SceneSource& source, const DatasetOptions& options, const Log& log) {
    check_ranges(options);
    const SceneAndSettings loaded = source.load();
    std::set<std::filesystem::path> inputs = detail::input_files(loaded.scene);
    inputs.insert({source.name, options.poses});
    inputs.insert(options.variation.maps.begin(), options.variation.maps.end());

    auto [shot, origin] = detail::shot_of(loaded.scene, loaded.settings, options.look);
    ImportOptions& import = origin.import;
    import.log = log;
    Overrides& overrides = origin.overrides;
    overrides.staging.framing = detail::checked(Framing{.fov = options.fov});
    if (options.has_size)
        overrides.settings.set("size", std::vector{1.0 * shot.settings.width, 1.0 * shot.settings.height});
    if (!options.variation.maps.empty() && !std::holds_alternative<Vec3>(overrides.staging.sky.source)) {
        // A white sky holds the strength and the rotation, until each view gives it a map.
        overrides.staging.sky.source = Vec3{1, 1, 1};
        shot.scene.sky = Sky{};
        shot.relit = false;
    }
    if (!origin.is_as_loaded) {
        Scene seen = shot.scene;
        if (options.variant) apply_variant(seen, *options.variant);
        shot.contents = {"edited " + digest_of_edited(std::move(seen), options.instances)};
    }
    return {{std::move(shot), import, overrides, options}, import, std::move(inputs)};
}

DatasetFolder open_folder(const LoadedDataset& loaded, const ExitGuard& guard, const Log& log) {
    const ExitHold hold = guard.hold();
    return {loaded.dataset, loaded.inputs, log};
}

/// Delays an exit until the lock's file is gone.
std::jthread unlock_on_exit(DatasetFolder& folder, const ExitGuard& guard) {
    if (!guard.is_exiting) return {};
    return std::jthread{[&folder, &guard, hold = guard.hold()](const std::stop_token& stop) mutable {
        std::mutex mutex;
        std::unique_lock lock{mutex};
        std::condition_variable_any stopped;
        while (!stop.stop_requested() && !guard.is_exiting())
            stopped.wait_for(lock, stop, std::chrono::milliseconds{50}, [] { return false; });
        folder.unlock();
        hold.reset();
    }};
}

class DatasetJob {
public:
    DatasetJob(detail::SessionState& session, const SceneSource& source, const DatasetOptions& options,
               const JobCallbacks& callbacks)
        : session_(session), options_(options), callbacks_(callbacks), log_(session.options.log),
          is_cancelled_(session.watch_for_cancel()), loaded_(load_dataset(source, options, log_)),
          dataset_(loaded_.dataset), folder_(open_folder(loaded_, callbacks.exit_guard, log_)),
          unlocker_(unlock_on_exit(folder_, callbacks.exit_guard)), stage_(dataset_, loaded_.import) {
        choose_views();
        if (!views_.empty()) stage_.check_maps();
        const ExitHold hold = callbacks_.exit_guard.hold();
        folder_.check_writable_views(views_);
        times_.import = watch_.seconds();
    }

    DatasetResult run() {
        std::exception_ptr thrown;
        try {
            render_views();
        } catch (...) {
            if (!has_begun_) throw;
            thrown = std::current_exception();
        }
        const ExitHold hold = callbacks_.exit_guard.hold();
        FirstError failure{log_};
        if (first_error_) failure.attempt([&] { throw Error{*first_error_}; });
        std::size_t listed = 0;
        const Stopwatch watch;
        // A job that is cancelled before its first view leaves another set as it was.
        if (has_begun_ || views_.empty() || !found_.has(ViewState::foreign))
            failure.attempt([&] { listed = folder_.write_lists(); });
        times_.write += watch.seconds();
        times_.total = watch_.seconds();
        if (options_.stats)
            failure.attempt([&] { write_file_atomically(*options_.stats, statistics_json(totals_, times_)); });
        report(listed);
        if (thrown) std::rethrow_exception(thrown);
        failure.rethrow();
        return {written_, kept_, listed, written_ < views_.size(), hold};
    }

private:
    void render_views() {
        std::vector<std::size_t> order = views_;
        stage_.order(order);
        auto next = order.begin();
        const auto is_over = [&] { return next == order.end() || is_cancelled_() || gives_up_; };
        run_frames([&] { return is_over() ? std::nullopt : std::optional{prepare(*next++)}; }, order.size(),
                   [&]() -> Renderer& { return renderer(); });
        if (callbacks_.progress_ended) callbacks_.progress_ended();
    }

    /// Only once there is a view, so that joining finished shards needs no device.
    Renderer& renderer() {
        const Stopwatch watch;
        if (renderer_ == nullptr) renderer_ = &session_.renderer();
        times_.discovery += watch.seconds();
        return *renderer_;
    }

    void choose_views() {
        found_ = folder_.state();
        if (options_.skip_existing) {
            refuse_foreign_views();
            folder_.verify(found_);
        }
        for (std::size_t view = options_.shard; view < dataset_.size(); view += options_.shards) {
            const bool is_kept = options_.skip_existing && found_.views[view] != ViewState::missing;
            if (!is_kept) views_.push_back(view);
            kept_ += is_kept ? 1 : 0;
        }
        if (options_.skip_existing) check_old_views(found_);
    }

    /// Those of other shards too, whose lists this job would replace.
    void refuse_foreign_views() const {
        const auto foreign = std::ranges::find(found_.views, ViewState::foreign);
        if (foreign == found_.views.end()) return;
        fail(ErrorKind::input,
             "view {} in {} was made from other files, options or another version of Angara, or a texture could be "
             "read only then or only now; give the same ones, or leave out --skip-existing to replace the views",
             foreign - found_.views.begin(), options_.folder.string());
    }

    void check_old_views(const FolderState& folder) const {
        if (folder.lacks_reading)
            log_.warn(
                "the older views do not say which textures they lack and where links led; they count as the same");
        if (!folder.has(ViewState::outdated)) return;
        // Old views may be listed together, but never with new ones.
        if (!views_.empty() || folder.has(ViewState::finished)) {
            fail(ErrorKind::input,
                 "{} holds views of an earlier picture revision, and their picture has changed since: {}. New views "
                 "would not match them; write to another folder, or leave out --skip-existing to replace the views",
                 options_.folder.string(), folder.changes);
        }
        log_.warn("the views are of an earlier picture revision, and would now look different: {}", folder.changes);
    }

    FrameTask prepare(std::size_t view) {
        const Stopwatch watch;
        FrameTask task{stage_.compile(view), dataset_.settings(view)};
        times_.build += watch.seconds();
        task.watcher.progress = [this](const Progress&) { return !is_cancelled_(); };
        task.finish = [this, view](RenderResult& result, const std::optional<Error>& denoiser_error) {
            write(view, result, denoiser_error);
        };
        return task;
    }

    /// A view that fails costs no other.
    void write(std::size_t view, RenderResult& result, const std::optional<Error>& denoiser_error) {
        const ExitHold hold = callbacks_.exit_guard.hold();
        const Stopwatch watch;
        make_way();
        ViewFindings found;
        std::optional<Error> error = error_of([&] { found = folder_.write_view(view, result.image, !denoiser_error); });
        if (denoiser_error && !error)
            error = noisy_picture_error(*denoiser_error, options_.folder / image_kinds(dataset_).front().path(view));

        const std::lock_guard lock{mutex_};
        times_.write += watch.seconds();
        add_to_totals(totals_, result);
        if (error) return note_failure(view, *error);
        failures_in_a_row_ = 0;
        too_deep_ += found.is_too_deep ? 1 : 0;
        ++written_;
        if (callbacks_.progress)
            callbacks_.progress(static_cast<double>(written_) / static_cast<double>(views_.size()), watch_.seconds());
    }

    /// Only once a view is rendered, so that a run which cannot render leaves an earlier set as it was.
    void make_way() {
        const std::lock_guard lock{mutex_};
        if (!has_begun_) folder_.make_way_for(views_, found_);
        has_begun_ = true;
    }

    void note_failure(std::size_t view, const Error& error) {
        log_.warn("view {} is left out: {}", view, error.what());
        if (!first_error_) first_error_ = error;
        if (++failures_in_a_row_ == most_failures_in_a_row && !gives_up_.exchange(true))
            log_.warn("{} views in a row have failed, so no more are begun", failures_in_a_row_);
    }

    void report(std::size_t listed) const {
        if (too_deep_ > 0) {
            log_.warn("in {} of the views, depth_mm holds 0 for surfaces beyond 65.535 m; the float depth has no limit",
                      too_deep_);
        }
        log_.print(LogLevel::notice, "Wrote {} view{} to {} in {:.1f} s{}", written_, written_ == 1 ? "" : "s",
                   options_.folder.string(), times_.total,
                   kept_ > 0 ? fmt::format(", and kept {} that existed", kept_) : "");
        if (listed == dataset_.size() || written_ < views_.size()) return;
        if (folder_.state().has(ViewState::foreign))
            log_.warn("{} also holds views of another scene or other options, which are not listed",
                      options_.folder.string());
        log_.print(LogLevel::notice,
                   "The folder holds and lists {} of the {} views. If other shards go to other folders, copy all into "
                   "one, and run this again with --skip-existing to list them together",
                   listed, dataset_.size());
    }

    detail::SessionState& session_;
    const DatasetOptions& options_;
    const JobCallbacks& callbacks_;
    const Log log_;
    const Stopwatch watch_;
    const std::function<bool()> is_cancelled_;
    Renderer* renderer_ = nullptr;
    const LoadedDataset loaded_;
    const Dataset& dataset_;
    DatasetFolder folder_;
    const std::jthread unlocker_;
    ViewStage stage_;
    /// Those to render, in rising order.
    std::vector<std::size_t> views_;
    std::size_t kept_ = 0;
    /// As the job found it.
    FolderState found_;
    std::atomic<bool> gives_up_ = false;

    /// Guards what follows, but for the times that only the frame source adds to.
    std::mutex mutex_;
    StageTimes times_;
    RenderResult totals_;
    std::size_t written_ = 0, too_deep_ = 0;
    bool has_begun_ = false;
    int failures_in_a_row_ = 0;
    std::optional<Error> first_error_;
};

} // namespace
} // namespace angara::engine

namespace angara {

DatasetResult render_dataset(Session& session, const SceneSource& scene, const DatasetOptions& options,
                             const JobCallbacks& callbacks) {
    return engine::DatasetJob{detail::Access::state(session), scene, options, callbacks}.run();
}

DatasetResult render_dataset(Session& session, const Scene& scene, const RenderSettings& settings,
                             const DatasetOptions& options, const JobCallbacks& callbacks) {
    return render_dataset(session, {{}, [&] { return SceneAndSettings{scene, settings}; }}, options, callbacks);
}

std::vector<std::filesystem::path> find_sky_maps(const std::filesystem::path& path, const LoadOptions& options) {
    return detail::guarded([&] { return engine::sky_maps_at(path, options.confine); });
}

} // namespace angara
