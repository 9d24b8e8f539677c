#include "session/batch_report.h"

#include <algorithm>

#include "base/file.h"
#include "base/first_error.h"

namespace angara::engine {
namespace {

constexpr int most_unsaved_in_a_row = 3;

Window window_of(const RenderSettings& settings) {
    return settings.crop.value_or(Window{0, 0, settings.width, settings.height});
}

double fraction_done(const Progress& progress, const RenderSettings& settings) {
    if (!settings.time_limit) return progress.total > 0 ? 1.0 * progress.done / progress.total : 0;
    // Under a time limit `progress.total` is a forecast, which would make a bar go back and forth.
    const Window window = window_of(settings);
    const double by_samples = progress.done / (1.0 * window.width * window.height * settings.samples);
    return std::min(1.0, std::max(by_samples, progress.seconds / *settings.time_limit));
}

} // namespace

void BatchReport::show_sampling(const Progress& progress, const RenderSettings& settings) const {
    if (callbacks_.progress && (progress.done > 0 || progress.seconds > 0))
        callbacks_.progress(fraction_done(progress, settings), progress.seconds);
}

void BatchReport::end_sampling(const RenderResult& result, const RenderSettings& settings) {
    end_progress();
    if (result.samples == 0) return;
    const Window window = window_of(settings);
    log_.print(LogLevel::notice, "Rendered {}x{} with {} sample{} a pixel in {:.2f} s ({:.3g} Msamples/s)",
               window.width, window.height, result.samples_per_pixel, result.samples_per_pixel == 1 ? "" : "s",
               result.render_seconds, 1e-6 * result.samples / result.render_seconds);
}

void BatchReport::add_skipped(double share) {
    const std::lock_guard lock{mutex_};
    ++tally_.skipped;
    share_skipped_ += share;
}

void BatchReport::add_written(const RenderResult& result, const WrittenFrame& frame, std::optional<double> share) {
    const std::lock_guard lock{mutex_};
    for (const Error& error : frame.errors) {
        // A lone frame's first error follows at once.
        if ((share || tally_.error) && warnings_.insert(error.what()).second)
            log_.write(LogLevel::warning, error.what());
        if (!tally_.error) tally_.error = error;
    }
    if (unsaved_in_a_row_ < most_unsaved_in_a_row) {
        unsaved_in_a_row_ = frame.is_saved ? 0 : unsaved_in_a_row_ + 1;
        if (unsaved_in_a_row_ == most_unsaved_in_a_row)
            log_.warn("{} frames in a row could not be written at all, so no more are begun", unsaved_in_a_row_);
    }
    add_to_totals(tally_.totals, result);
    tally_.write_seconds += frame.seconds;
    tally_.written += frame.is_saved ? 1 : 0;
    if (!share || !callbacks_.progress || (plan_.farm != nullptr && plan_.farm->rank() != 0)) return;
    // The lead of a farm takes its own part to be like the others'.
    share_written_ += *share * (plan_.farm != nullptr ? plan_.farm->size() : 1);
    callbacks_.progress(std::min(share_written_ / (1 - share_skipped_), 1.0), watch_.seconds());
}

void BatchReport::leave_out(const std::filesystem::path& scene, const Error& error) {
    const std::lock_guard lock{mutex_};
    if (std::ranges::count(tally_.failed, scene.string()) > 0) return;
    log_.warn("{} is left out: {}", scene.string(), error.what());
    if (tally_.failed.empty()) tally_.failure_kind = error.kind();
    tally_.failed.push_back(scene.string());
}

void BatchReport::note_cut_short() {
    const std::lock_guard lock{mutex_};
    tally_.is_cut_short = true;
}

bool BatchReport::gives_up() const {
    const std::lock_guard lock{mutex_};
    return unsaved_in_a_row_ == most_unsaved_in_a_row;
}

void BatchReport::end_progress() {
    if (!std::exchange(has_ended_progress_, true) && callbacks_.progress_ended) callbacks_.progress_ended();
}

void BatchReport::finish(StageTimes times, bool has_many_frames) {
    FirstError failure{log_};
    if (tally_.error) failure.attempt([&] { throw Error{*tally_.error}; });
    if (plan_.profile) failure.attempt([&] { write_profile(*plan_.profile); });
    times.write = tally_.write_seconds;
    times.total = watch_.seconds();
    if (plan_.stats && !plan_.has_stats_for_each_frame())
        failure.attempt([&] { write_file_atomically(*plan_.stats, statistics_json(tally_.totals, times)); });
    if (has_many_frames || tally_.skipped > 0) {
        log_.print(LogLevel::notice, "Rendered {} frame{} in {:.1f} s{}", tally_.written,
                   tally_.written == 1 ? "" : "s", times.total,
                   tally_.skipped > 0 ? fmt::format(", and kept {} that existed", tally_.skipped) : "");
    }
    failure.rethrow();
    log_.print(LogLevel::stage, "Done in {:.2f} s", times.total);
}

void BatchReport::write_profile(const std::filesystem::path& path) const {
    std::vector<QueueReport> reports;
    for (const WorkerStatistics& worker : tally_.totals.workers) {
        reports.push_back(worker.queue);
        if (!worker.queue.kernels.empty()) log_.write(LogLevel::notice, format_kernel_times(worker.queue));
    }
    write_file_atomically(path, format_trace(reports));
}

} // namespace angara::engine
