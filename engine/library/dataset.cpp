// Runs a data set: checks its options, and takes its views to their files.

#include "angara/dataset.h"

#include <mutex>

#include <glm/trigonometric.hpp>

#include "base/file.h"
#include "base/stopwatch.h"
#include "dataset/folder.h"
#include "dataset/view_stage.h"
#include "library/options.h"
#include "library/session_state.h"
#include "library/staging.h"
#include "scene/variants.h"
#include "session/fingerprints.h"
#include "session/frame_runner.h"
#include "session/report.h"

namespace angara::engine {
namespace {

/// The public options; the engine's have the same name.
using Choices = angara::DatasetOptions;

constexpr double largest = std::numeric_limits<float>::max();

Range checked(std::string_view what, const Interval& given, double low, double high = largest) {
    if (!(low <= given.low && given.low <= given.high && given.high <= high))
        fail(ErrorKind::input, "{} is {}:{}; it must rise, from {:.3g} to {:.3g} at most", what, given.low, given.high,
             low, high);
    return {given.low, given.high};
}

Range in_radians(std::string_view what, const Interval& degrees, double limit = largest) {
    const Range range = checked(what, degrees, -limit, limit);
    return {glm::radians(range.low), glm::radians(range.high)};
}

Orbit orbit_of(const OrbitOptions& given) {
    Orbit orbit{in_radians("the elevation", given.elevation, 90), in_radians("the azimuth", given.azimuth)};
    orbit.target = detail::to_engine(Framing{.look_at = given.target}).look_at;
    if (given.distance) orbit.distance = checked("the distance", *given.distance, std::numeric_limits<double>::min());
    return orbit;
}

Variation variation_of(const LightVariation& given) {
    for (const double tint : {given.sky_tint, given.lamp_tint}) {
        if (!(tint >= 0 && tint <= 1)) fail(ErrorKind::input, "a tint is {}; it must be from 0 to 1", tint);
    }
    return {given.maps,
            in_radians("the sky's rotation", given.sky_rotation),
            checked("the sky's strength", given.sky_strength, 0),
            checked("the lamps' strength", given.lamp_strength, 0),
            given.sky_tint,
            given.lamp_tint};
}

DatasetOptions options_of(const Choices& given) {
    if (given.folder.empty()) fail(ErrorKind::input, "a data set needs a folder");
    if (given.poses.empty() && (given.views == 0 || given.views > Choices::max_views))
        fail(ErrorKind::input, "a data set needs poses, or from 1 to {} random views", Choices::max_views);
    if (given.shard >= given.shards || given.shards > Choices::max_views)
        fail(ErrorKind::input, "there is no shard {} of {}; they count from 0", given.shard, given.shards);
    if (given.extension != ".png" && given.extension != ".jpg" && given.extension != ".exr")
        fail(ErrorKind::input, "the colour's extension is \"{}\"; use .png, .jpg or .exr", given.extension);
    DatasetOptions options{.views = given.views,
                           .orbit = orbit_of(given.orbit),
                           .poses = given.poses,
                           .poses_have_z_up = given.poses_have_z_up,
                           .variation = variation_of(given.variation),
                           .variant = given.variant,
                           .products = {},
                           .extension = given.extension,
                           .normals_in_camera_space = given.normals_in_camera_space,
                           .instances = detail::checked_enum<InstanceLevel>("level of instances", given.instances,
                                                                            DatasetInstances::group)};
    for (const DatasetProduct product : given.products)
        options.products.insert(detail::checked_enum<Product>("product of a data set", product, DatasetProduct::coco));
    if (given.intrinsics) {
        const auto [fx, fy, cx, cy] = *given.intrinsics;
        if (!(fx > 0 && fy > 0 && std::isfinite(fx + fy + cx + cy)))
            fail(ErrorKind::input, "the intrinsics must be finite, and the focal lengths above 0");
        options.intrinsics = {fx, fy, cx, cy};
    }
    return options;
}

/// Tells an edited scene from every other, whatever its view is: by what the kernels read, and by its instances.
std::string digest_of_edited(Scene scene, InstanceLevel level) {
    const std::string instances = instances_json({scene, scene.nodes.size(), level});
    scene.view = scene.nodes.size();
    scene.nodes.push_back({.name = "dataset camera", .camera = scene.cameras.size()});
    scene.cameras.emplace_back();
    return compiled_digest(*SceneController{}.compile(scene)) + digest(instances).hex();
}

/// Sets `import` to the options that the scene was loaded with, which hold for its sky maps too.
Dataset make_dataset(const SceneSource& source, const Choices& choices, ImportOptions& import, const Log& log) {
    DatasetOptions options = options_of(choices);
    const SceneAndSettings loaded = source.load();
    auto [shot, origin] = detail::shot_of(loaded.scene, loaded.settings, choices.look);
    import = origin.import;
    import.log = log;
    Overrides& overrides = origin.overrides;
    overrides.aim = detail::to_engine(Framing{.fov = choices.fov});
    if (choices.has_size)
        overrides.settings.set("size", std::vector{1.0 * shot.settings.width, 1.0 * shot.settings.height});
    if (!options.variation.maps.empty() && !std::holds_alternative<vec3>(overrides.sky.source)) {
        // A white sky holds the strength and the rotation, until each view gives it a map.
        overrides.sky.source = vec3{1};
        shot.scene.sky = Sky{.color = vec3{1}};
        shot.relit = false;
    }
    if (!origin.is_as_loaded) {
        Scene seen = shot.scene;
        if (options.variant) apply_variant(seen, *options.variant);
        shot.contents = {"edited " + digest_of_edited(std::move(seen), options.instances)};
    }
    return {std::move(shot), import, overrides, std::move(options)};
}

/// Also checks the file of statistics, which may lie in the folder.
DatasetFolder open_folder(const Choices& choices, const std::filesystem::path& scene, const Dataset& dataset,
                          const ExitGuard& guard) {
    const ExitHold hold = guard.hold();
    DatasetFolder folder{choices.folder, dataset};
    if (!choices.stats) return folder;
    std::error_code error;
    for (const std::filesystem::path& input : {scene, choices.poses}) {
        if (equivalent(input, *choices.stats, error))
            fail(ErrorKind::input, "{} would be overwritten; give --stats a name of its own", input.string());
    }
    check_writable(*choices.stats);
    return folder;
}

class DatasetJob {
public:
    DatasetJob(detail::SessionState& session, const SceneSource& source, const Choices& choices,
               const JobCallbacks& callbacks)
        : session_(session), choices_(choices), callbacks_(callbacks), log_(session.options.log),
          is_cancelled_(session.watch_for_cancel()), dataset_(make_dataset(source, choices, import_, log_)),
          folder_(open_folder(choices, source.name, dataset_, callbacks.exit_guard)), stage_(dataset_, import_) {
        times_.import = watch_.seconds();
    }

    DatasetResult run() {
        choose_views();
        std::vector<std::size_t> order = views_;
        stage_.order(order);
        auto next = order.begin();
        run_frames(
            [&] { return next == order.end() || is_cancelled_() ? std::nullopt : std::optional{prepare(*next++)}; },
            order.size(), [&]() -> Renderer& { return renderer(); });
        if (callbacks_.progress_ended) callbacks_.progress_ended();

        const ExitHold hold = callbacks_.exit_guard.hold();
        const Stopwatch watch;
        const std::size_t listed = folder_.write_lists();
        times_.write += watch.seconds();
        report(listed);
        return {written_, kept_, listed, written_ < views_.size(), hold};
    }

private:
    /// Only once there is a view, so that joining finished shards needs no device.
    Renderer& renderer() {
        const Stopwatch watch;
        if (renderer_ == nullptr) renderer_ = &session_.renderer();
        times_.discovery += watch.seconds();
        return *renderer_;
    }

    void choose_views() {
        const FolderState folder =
            choices_.skip_existing ? folder_.state() : FolderState{std::vector(dataset_.size(), ViewState::missing)};
        for (std::size_t view = choices_.shard; view < dataset_.size(); view += choices_.shards) {
            const ViewState state = folder.views[view];
            if (state == ViewState::foreign) {
                fail(ErrorKind::input,
                     "view {} in {} was made from other files, options or another version of Angara; give the same "
                     "ones, or leave out --skip-existing to replace the views",
                     view, choices_.folder.string());
            }
            if (state == ViewState::missing) views_.push_back(view);
            kept_ += state != ViewState::missing ? 1 : 0;
        }
        if (!folder.has(ViewState::outdated)) return;
        // Old views may be listed together, but never with new ones.
        if (!views_.empty() || folder.has(ViewState::finished)) {
            fail(ErrorKind::input,
                 "{} holds views of an earlier picture revision, and their picture has changed since: {}. New views "
                 "would not match them; write to another folder, or leave out --skip-existing to replace the views",
                 choices_.folder.string(), folder.changes);
        }
        log_.warn("the views are of an earlier picture revision, and would now look different: {}", folder.changes);
    }

    FrameTask prepare(std::size_t view) {
        const Stopwatch watch;
        FrameTask task{stage_.compile(view), dataset_.settings(view)};
        times_.build += watch.seconds();
        task.watcher.progress = [this](const Progress&) { return !is_cancelled_(); };
        task.finish = [this, view](RenderResult& result) { write(view, result); };
        return task;
    }

    void write(std::size_t view, RenderResult& result) {
        const ExitHold hold = callbacks_.exit_guard.hold();
        const Stopwatch watch;
        // No sooner, so that a run which cannot render leaves an earlier set as it was.
        std::call_once(made_way_, [&] { folder_.make_way_for(views_); });
        const bool is_too_deep = folder_.write_view(view, result.image).is_too_deep;

        const std::lock_guard lock{mutex_};
        times_.write += watch.seconds();
        add_to_totals(totals_, result);
        too_deep_ += is_too_deep ? 1 : 0;
        ++written_;
        if (callbacks_.progress)
            callbacks_.progress(static_cast<double>(written_) / static_cast<double>(views_.size()), watch_.seconds());
    }

    void report(std::size_t listed) {
        times_.total = watch_.seconds();
        if (choices_.stats) write_file_atomically(*choices_.stats, statistics_json(totals_, times_));
        if (too_deep_ > 0) {
            log_.warn("in {} of the views, depth_mm holds 0 for surfaces beyond 65.535 m; the float depth has no limit",
                      too_deep_);
        }
        log_.print(LogLevel::notice, "Wrote {} view{} to {} in {:.1f} s{}", written_, written_ == 1 ? "" : "s",
                   choices_.folder.string(), times_.total,
                   kept_ > 0 ? fmt::format(", and kept {} that existed", kept_) : "");
        if (listed == dataset_.size() || written_ < views_.size()) return;
        log_.print(LogLevel::notice,
                   "The folder holds and lists {} of the {} views. If other shards go to other folders, copy all into "
                   "one, and run this again with --skip-existing to list them together",
                   listed, dataset_.size());
    }

    detail::SessionState& session_;
    const Choices& choices_;
    const JobCallbacks& callbacks_;
    const Log log_;
    const Stopwatch watch_;
    const std::function<bool()> is_cancelled_;
    ImportOptions import_;
    Renderer* renderer_ = nullptr;
    const Dataset dataset_;
    const DatasetFolder folder_;
    ViewStage stage_;
    /// Those to render, in rising order.
    std::vector<std::size_t> views_;
    std::size_t kept_ = 0;
    std::once_flag made_way_;

    /// Guards what follows, but for the times that only the frame source adds to.
    std::mutex mutex_;
    StageTimes times_;
    RenderResult totals_;
    std::size_t written_ = 0, too_deep_ = 0;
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

std::vector<std::filesystem::path> find_sky_maps(const std::filesystem::path& path) {
    return detail::guarded([&] { return engine::sky_maps_at(path); });
}

} // namespace angara
