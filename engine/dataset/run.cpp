#include "dataset/run.h"

#include <condition_variable>

#include "base/error.h"
#include "session/frame_writer.h"

namespace angara::engine {
namespace {

constexpr int most_failures_in_a_row = 3;

std::unique_ptr<DatasetFolder> open_folder(const Dataset& dataset, const std::set<std::filesystem::path>& inputs,
                                           const RunContext& context) {
    const ExitHold hold = context.exit_guard.hold();
    return std::make_unique<DatasetFolder>(dataset, inputs, context.log);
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

} // namespace

void DatasetTotals::add_seconds(double StageTimes::*stage, double seconds) {
    const std::lock_guard lock{mutex_};
    times_.*stage += seconds;
}

void DatasetTotals::add_frame(const RenderResult& frame) {
    const std::lock_guard lock{mutex_};
    add_to_totals(frames_, frame);
}

std::string DatasetTotals::json() {
    const std::lock_guard lock{mutex_};
    times_.total = seconds();
    return statistics_json(frames_, times_);
}

DatasetRun::DatasetRun(std::unique_ptr<const Dataset> dataset, const std::set<std::filesystem::path>& inputs,
                       RunContext context)
    : dataset_(std::move(dataset)), options_(dataset_->options()), context_(std::move(context)),
      folder_(open_folder(*dataset_, inputs, context_)), unlocker_(unlock_on_exit(*folder_, context_.exit_guard)) {
    choose_views();
    if (!views_.empty()) stage_ = dataset_->stage(views_, context_.stage);
    const ExitHold hold = context_.exit_guard.hold();
    folder_->check_writable_views(views_);
}

void DatasetRun::choose_views() {
    found_ = folder_->state();
    if (options_.skip_existing) {
        refuse_foreign_views();
        folder_->verify(found_);
    }
    for (std::size_t view = options_.shard; view < dataset_->size(); view += options_.shards) {
        const bool is_kept = options_.skip_existing && found_.views[view] != ViewState::missing;
        if (!is_kept) views_.push_back(view);
        kept_ += is_kept ? 1 : 0;
    }
    if (options_.skip_existing) check_old_views();
}

/// Those of other shards too, whose lists this run would replace.
void DatasetRun::refuse_foreign_views() const {
    const auto foreign = std::ranges::find(found_.views, ViewState::foreign);
    if (foreign == found_.views.end()) return;
    fail(ErrorKind::input,
         "view {} in {} was made from other files, options or another version of Angara, or a texture could be "
         "read only then or only now; give the same ones, or leave out --skip-existing to replace the views",
         foreign - found_.views.begin(), options_.folder.string());
}

void DatasetRun::check_old_views() const {
    const Log& log = context_.log;
    if (found_.lacks_reading)
        log.warn("the older views do not say which textures they lack and where links led; they count as the same");
    if (!found_.has(ViewState::outdated)) return;
    // Old views may be listed together, but never with new ones.
    if (!views_.empty() || found_.has(ViewState::finished)) {
        fail(ErrorKind::input,
             "{} holds views of an earlier picture revision, and their picture has changed since: {}. New views "
             "would not match them; write to another folder, or leave out --skip-existing to replace the views",
             options_.folder.string(), found_.changes);
    }
    log.warn("the views are of an earlier picture revision, and would now look different: {}", found_.changes);
}

void DatasetRun::prepare(std::size_t views) {
    while (prepared_.size() < std::min(views, views_.size() - begun_)) {
        prepared_.push_back(stage_->next());
        context_.totals.add_seconds(&StageTimes::build, prepared_.back().seconds);
    }
}

FrameTask DatasetRun::next() {
    prepare(1);
    StagedView staged = std::move(prepared_.front());
    prepared_.pop_front();
    // What it keeps for further views is no longer needed.
    if (++begun_ == views_.size()) stage_.reset();
    FrameTask task{std::move(staged.compiled), dataset_->settings(staged)};
    task.watcher.progress = [this](const Progress&) { return !context_.stage.is_cancelled(); };
    task.finish = [this, staged](RenderResult& result, const std::optional<Error>& denoiser_error) {
        write(staged, result, denoiser_error);
    };
    return task;
}

/// A view that fails costs no other.
void DatasetRun::write(const StagedView& staged, RenderResult& result, const std::optional<Error>& denoiser_error) {
    const ExitHold hold = context_.exit_guard.hold();
    const Stopwatch watch;
    make_way();
    ViewFindings found;
    std::optional<Error> error = error_of([&] { found = folder_->write_view(staged, result.image, !denoiser_error); });
    if (denoiser_error && !error)
        error =
            noisy_picture_error(*denoiser_error, options_.folder / image_kinds(*dataset_).front().path(staged.view));
    context_.totals.add_seconds(&StageTimes::write, watch.seconds());
    context_.totals.add_frame(result);

    const std::lock_guard lock{mutex_};
    if (error) return note_failure(staged.view, *error);
    failures_in_a_row_ = 0;
    too_deep_ += found.is_too_deep ? 1 : 0;
    context_.progress(++written_, views_.size());
}

/// Only once a view is rendered, so that a run which cannot render leaves an earlier set as it was.
void DatasetRun::make_way() {
    const std::lock_guard lock{mutex_};
    if (!has_begun_) folder_->make_way_for(views_, found_);
    has_begun_ = true;
}

void DatasetRun::note_failure(std::size_t view, const Error& error) {
    context_.log.warn("view {} is left out: {}", view, error.what());
    if (!first_error_) first_error_ = error;
    if (++failures_in_a_row_ == most_failures_in_a_row && !gives_up_.exchange(true))
        context_.log.warn("{} views in a row have failed, so no more are begun", failures_in_a_row_);
}

RunOutcome DatasetRun::finish(FirstError& failure) {
    if (first_error_) failure.attempt([&] { throw Error{*first_error_}; });
    RunOutcome outcome{written_, kept_, 0, written_ < views_.size()};
    const Stopwatch watch;
    // A run that is cancelled before its first view leaves another set as it was.
    if (has_begun_ || views_.empty() || !found_.has(ViewState::foreign))
        failure.attempt([&] { outcome.listed = folder_->write_lists(); });
    context_.totals.add_seconds(&StageTimes::write, watch.seconds());
    return outcome;
}

void DatasetRun::report(const RunOutcome& outcome, LogLevel summary) const {
    const Log& log = context_.log;
    if (too_deep_ > 0) {
        log.warn("in {} of the views, depth_mm holds 0 for surfaces beyond 65.535 m; the float depth has no limit",
                 too_deep_);
    }
    log.print(summary, "Wrote {} view{} to {} in {:.1f} s{}", written_, written_ == 1 ? "" : "s",
              options_.folder.string(), context_.totals.seconds(),
              kept_ > 0 ? fmt::format(", and kept {} that existed", kept_) : "");
    if (outcome.listed == dataset_->size() || outcome.is_cut_short) return;
    if (folder_->state().has(ViewState::foreign))
        log.warn("{} also holds views of another scene or other options, which are not listed",
                 options_.folder.string());
    log.print(LogLevel::notice,
              "The folder holds and lists {} of the {} views. If other shards go to other folders, copy all into "
              "one, and run this again with --skip-existing to list them together",
              outcome.listed, dataset_->size());
}

} // namespace angara::engine
