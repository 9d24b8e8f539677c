#pragma once

#include <deque>
#include <mutex>
#include <thread>

#include "angara/exit_guard.h"
#include "base/first_error.h"
#include "base/stopwatch.h"
#include "dataset/folder.h"
#include "session/frame_runner.h"
#include "session/report.h"

namespace angara::engine {

/// What the runs of one job share. Any thread may call it.
class DatasetTotals {
public:
    void add_seconds(double StageTimes::*stage, double seconds);
    void add_frame(const RenderResult& frame);
    /// Since the job began.
    double seconds() const { return watch_.seconds(); }
    /// The document of `--stats`.
    std::string json();

private:
    Stopwatch watch_;
    std::mutex mutex_;
    StageTimes times_;
    RenderResult frames_;
};

/// What a run has of its job.
struct RunContext {
    Log log;
    ExitGuard exit_guard;
    StageContext stage;
    DatasetTotals& totals;
    /// After each view, one call at a time: how many the run has written, and how many it is to write.
    std::function<void(std::size_t written, std::size_t count)> progress;
};

struct RunOutcome {
    /// Views: of this run, and all that the folder now lists.
    std::size_t written = 0, kept = 0, listed = 0;
    bool is_cut_short = false;
};

/// Takes the views of one shard of a data set to their files. It only makes frames, and leaves the devices to its job.
class DatasetRun {
public:
    /// Locks the folder and chooses the views. `inputs` may not be overwritten. Throws an input or an output error.
    DatasetRun(std::unique_ptr<const Dataset> dataset, const std::set<std::filesystem::path>& inputs,
               RunContext context);

    const Dataset& dataset() const { return *dataset_; }
    /// Those that it is to render.
    std::size_t view_count() const { return views_.size(); }

    /// One thread at a time may call these three, of which the last two throw input errors. A frame refers to the run.
    bool has_next() const { return begun_ < views_.size() && !gives_up_ && !context_.stage.is_cancelled(); }
    /// Compiles up to so many views before they are asked for.
    void prepare(std::size_t views);
    FrameTask next();

    /// Whether it has changed any view of the folder.
    bool has_begun() const { return has_begun_; }
    /// Once no frame is left: lists the folder's views, and gives `failure` whatever went wrong.
    RunOutcome finish(FirstError& failure);
    /// Warns of what was lost, and says what a shard lacks.
    void report(const RunOutcome& outcome, LogLevel summary) const;

private:
    void choose_views();
    void refuse_foreign_views() const;
    void check_old_views() const;
    void write(const StagedView& staged, RenderResult& result, const std::optional<Error>& denoiser_error);
    void make_way();
    void note_failure(std::size_t view, const Error& error);

    const std::unique_ptr<const Dataset> dataset_;
    const DatasetOptions& options_;
    const RunContext context_;
    const std::unique_ptr<DatasetFolder> folder_;
    const std::jthread unlocker_;
    /// Those to render, in rising order.
    std::vector<std::size_t> views_;
    std::size_t kept_ = 0;
    /// As the run found it.
    FolderState found_;

    std::unique_ptr<ViewStage> stage_;
    std::deque<StagedView> prepared_;
    std::size_t begun_ = 0;
    std::atomic<bool> gives_up_ = false, has_begun_ = false;

    /// Guards what follows.
    std::mutex mutex_;
    std::size_t written_ = 0, too_deep_ = 0;
    int failures_in_a_row_ = 0;
    std::optional<Error> first_error_;
};

} // namespace angara::engine
