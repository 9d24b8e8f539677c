#pragma once

#include <mutex>
#include <set>

#include "session/farm_protocol.h"
#include "session/frame_writer.h"
#include "session/report.h"

namespace angara::engine {

/// Counts what becomes of a batch's frames, and tells the user. Thread-safe.
class BatchReport {
public:
    /// `callbacks` get the progress.
    BatchReport(const BatchPlan& plan, const JobCallbacks& callbacks, Log log)
        : plan_(plan), callbacks_(callbacks), log_(std::move(log)) {}

    /// For a batch of one frame.
    void show_sampling(const Progress& progress, const RenderSettings& settings) const;
    void end_sampling(const RenderResult& result, const RenderSettings& settings);

    /// `share` is the frame's part of the batch, for the progress.
    void add_skipped(double share);
    /// Without a share, it is the batch's only frame.
    void add_written(const RenderResult& result, const WrittenFrame& frame, std::optional<double> share);
    void leave_out(const std::filesystem::path& scene, const Error& error);
    void note_cut_short();

    /// Whether so many frames in a row could not be saved at all that more would be rendered in vain.
    bool gives_up() const;
    void end_progress();

    /// These are for when no frame is left.
    Tally& tally() { return tally_; }
    /// Writes the profile and the statistics, and the last lines of the log. Then throws the batch's first error, if
    /// any.
    void finish(StageTimes times, bool has_many_frames);

private:
    void write_profile(const std::filesystem::path& path) const;

    const BatchPlan& plan_;
    const JobCallbacks& callbacks_;
    const Log log_;
    const Stopwatch watch_;
    bool has_ended_progress_ = false;

    /// Guards what follows.
    mutable std::mutex mutex_;
    Tally tally_;
    double share_written_ = 0, share_skipped_ = 0;
    int unsaved_in_a_row_ = 0;
    /// A video fails in the same words at each of its frames.
    std::set<std::string> warnings_;
};

} // namespace angara::engine
