#include "library/dataset_job.h"

#include "base/file.h"
#include "dataset/option_checks.h"
#include "device/discovery.h"

namespace angara::engine {

DatasetJob::DatasetJob(Session& session, const DatasetOptions& options, const JobCallbacks& callbacks)
    : session_(detail::Access::state(session)), options_(options), callbacks_(callbacks),
      is_cancelled_(session_.watch_for_cancel()) {
    check_ranges(options);
    check_save_options(options.look);
}

RunContext DatasetJob::context(std::function<void(std::size_t written, std::size_t count)> progress) {
    return {log(),
            callbacks_.exit_guard,
            {is_cancelled_, [this] { return resident_bytes(); }},
            totals_,
            std::move(progress)};
}

void DatasetJob::show_progress(double fraction) const {
    if (callbacks_.progress) callbacks_.progress(fraction, totals_.seconds());
}

void DatasetJob::render(const FrameSource& source, std::size_t expected_frames) {
    run_frames(source, expected_frames, [&]() -> Renderer& { return renderer(); });
    if (callbacks_.progress_ended) callbacks_.progress_ended();
}

void DatasetJob::write_statistics(FirstError& failure) {
    if (options_.stats) failure.attempt([&] { write_file_atomically(*options_.stats, totals_.json()); });
}

DatasetResult DatasetJob::run(LoadedDataset loaded) {
    const auto progress = [this](std::size_t written, std::size_t count) { show_progress(1.0 * written / count); };
    DatasetRun run{std::move(loaded.dataset), loaded.inputs, context(progress)};
    totals_.add_seconds(&StageTimes::import, totals_.seconds());
    std::exception_ptr thrown;
    try {
        render([&] { return run.has_next() ? std::optional{run.next()} : std::nullopt; }, run.view_count());
    } catch (...) {
        if (!run.has_begun()) throw;
        thrown = std::current_exception();
    }
    const ExitHold hold = callbacks_.exit_guard.hold();
    FirstError failure{log()};
    const RunOutcome outcome = run.finish(failure);
    write_statistics(failure);
    run.report(outcome, LogLevel::notice);
    if (thrown) std::rethrow_exception(thrown);
    failure.rethrow();
    return {outcome.written, outcome.kept, outcome.listed, outcome.is_cut_short, hold};
}

/// Only once there is a view, so that joining finished shards needs no device.
Renderer& DatasetJob::renderer() {
    const Stopwatch watch;
    Renderer& found = session_.renderer();
    totals_.add_seconds(&StageTimes::discovery, watch.seconds());
    return found;
}

/// A quarter of the smallest device, which leaves room for the paths, and for what only one view has.
std::uint64_t DatasetJob::resident_bytes() {
    renderer();
    std::uint64_t bytes = session_.options.memory_limit.value_or(UINT64_MAX) / 4;
    for (const DeviceInfo& device : select_devices(session_.options.devices, {}))
        bytes = std::min({bytes, device.memory / 4, device.largest_buffer});
    return bytes;
}

} // namespace angara::engine
