#include "cli/dataset_job.h"

#include <mutex>

#include "base/error.h"
#include "base/file.h"
#include "base/stopwatch.h"
#include "common/background_renderer.h"
#include "common/signals.h"
#include "dataset/folder.h"
#include "dataset/view_stage.h"
#include "session/frame_runner.h"
#include "session/report.h"

namespace angara::cli {
namespace {

using namespace engine;

/// Also checks the file of statistics, which may lie in the folder.
DatasetFolder open_folder(const DatasetCommand& command, const Dataset& dataset) {
    const auto postponed = postpone_signals();
    DatasetFolder folder{command.folder, dataset};
    if (!command.stats) return folder;
    std::error_code error;
    for (const std::filesystem::path& input : {command.scene, command.dataset.poses}) {
        if (equivalent(input, *command.stats, error))
            fail(ErrorKind::input, "{} would be overwritten; give --stats a name of its own", input.string());
    }
    check_writable(*command.stats);
    return folder;
}

class DatasetJob {
public:
    DatasetJob(const DatasetCommand& command, Console& console)
        : command_(command), console_(console), log_(command.renderer.log),
          starting_renderer_(start_renderer(command.renderer)),
          dataset_(command.scene, command.import_options, command.overrides, command.dataset),
          folder_(open_folder(command, dataset_)), stage_(dataset_, command.import_options) {
        times_.import = watch_.seconds();
    }

    [[noreturn]] void run() {
        choose_views();
        std::vector<std::size_t> order = views_;
        stage_.order(order);
        auto next = order.begin();
        run_frames([&] { return next == order.end() ? std::nullopt : std::optional{prepare(*next++)}; }, order.size(),
                   [&]() -> Renderer& { return renderer(); });
        console_.end_progress();

        const auto postponed = postpone_signals();
        const Stopwatch watch;
        const std::size_t listed = folder_.write_lists();
        times_.write += watch.seconds();
        report(listed);
        console_.exit(0);
    }

private:
    /// Only once there is a view, so that joining finished shards needs no device.
    Renderer& renderer() {
        const Stopwatch watch;
        if (renderer_ == nullptr) renderer_ = starting_renderer_.get();
        times_.discovery += watch.seconds();
        return *renderer_;
    }

    void choose_views() {
        const FolderState folder =
            command_.skip_existing ? folder_.state() : FolderState{std::vector(dataset_.size(), ViewState::missing)};
        for (std::size_t view = command_.shard; view < dataset_.size(); view += command_.shards) {
            const ViewState state = folder.views[view];
            if (state == ViewState::foreign) {
                fail(ErrorKind::input,
                     "view {} in {} was made from other files, options or another version of Angara; give the same "
                     "ones, or leave out --skip-existing to replace the views",
                     view, command_.folder.string());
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
                 command_.folder.string(), folder.changes);
        }
        log_.warn("the views are of an earlier picture revision, and would now look different: {}", folder.changes);
    }

    FrameTask prepare(std::size_t view) {
        const Stopwatch watch;
        FrameTask task{stage_.compile(view), dataset_.settings(view)};
        times_.build += watch.seconds();
        task.finish = [this, view](RenderResult& result) { write(view, result); };
        return task;
    }

    void write(std::size_t view, RenderResult& result) {
        const auto postponed = postpone_signals();
        const Stopwatch watch;
        // No sooner, so that a run which cannot render leaves an earlier set as it was.
        std::call_once(made_way_, [&] { folder_.make_way_for(views_); });
        const bool is_too_deep = folder_.write_view(view, result.image).is_too_deep;

        const std::lock_guard lock{mutex_};
        times_.write += watch.seconds();
        add_to_totals(totals_, result);
        too_deep_ += is_too_deep ? 1 : 0;
        console_.show_progress(static_cast<double>(++written_) / static_cast<double>(views_.size()), watch_.seconds());
    }

    void report(std::size_t listed) {
        times_.total = watch_.seconds();
        if (command_.stats) write_file_atomically(*command_.stats, statistics_json(totals_, times_));
        if (too_deep_ > 0) {
            log_.warn("in {} of the views, depth_mm holds 0 for surfaces beyond 65.535 m; the float depth has no limit",
                      too_deep_);
        }
        log_.print(LogLevel::notice, "Wrote {} view{} to {} in {:.1f} s{}", written_, written_ == 1 ? "" : "s",
                   command_.folder.string(), times_.total,
                   kept_ > 0 ? fmt::format(", and kept {} that existed", kept_) : "");
        if (listed == dataset_.size()) return;
        log_.print(LogLevel::notice,
                   "The folder holds and lists {} of the {} views. If other shards go to other folders, copy all into "
                   "one, and run this again with --skip-existing to list them together",
                   listed, dataset_.size());
    }

    const DatasetCommand& command_;
    Console& console_;
    const Log log_;
    const Stopwatch watch_;
    std::future<Renderer*> starting_renderer_;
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

void run_dataset(DatasetCommand& command, Console& console) {
    command.import_options.log = command.renderer.log = console.log();
    if (command.dataset.views == 0 && command.dataset.poses.empty())
        fail(ErrorKind::input, "give --views N for random views, or --poses FILE");
    if (!command.dataset.variation.maps.empty() &&
        !std::holds_alternative<std::monostate>(command.overrides.sky.source))
        fail(ErrorKind::input, "--env and --vary-env both name the sky; give one of them");
    DatasetJob{command, console}.run();
}

} // namespace angara::cli
