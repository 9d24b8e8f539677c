#include "session/checkpointer.h"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "base/error.h"
#include "base/file.h"
#include "base/first_error.h"
#include "film/checkpoint_file.h"
#include "session/checkpoint_access.h"
#include "session/fingerprints.h"
#include "session/report.h"

namespace angara::engine {
namespace {

/// Seconds for which an exit waits for the devices to hand in their samples.
constexpr double patience = 25;

SampleRange range_of(const CheckpointOptions& options, const RenderSettings& settings) {
    if (options.range) return {options.range->first, options.range->last + 1};
    return {0, static_cast<std::uint32_t>(settings.samples)};
}

} // namespace

Checkpointer::Checkpointer(CheckpointOptions options, bool needs_see_through, FilmRecord record, ExitGuard guard,
                           Log log)
    : options_(std::move(options)), needs_see_through_(needs_see_through), range_(range_of(options_, record.settings)),
      record_(std::move(record)), guard_(std::move(guard)), log_(std::move(log)) {
    record_.builds = {build_name()};
    if (!options_.range) return;
    if (record_.settings.noise_threshold) {
        fail(ErrorKind::input, "--sample-range cannot go with a noise threshold, which decides on all samples so far; "
                               "share the frame with angara-mpi instead");
    }
    if (range_.end > static_cast<std::uint32_t>(record_.settings.samples)) {
        fail(ErrorKind::input, "--sample-range ends at {}, but the samples count from 0 to {}; raise --spp",
             range_.end - 1, record_.settings.samples - 1);
    }
}

FilmKeeper::Start Checkpointer::restore(Film& film, std::span<const WorkerStatistics> workers) {
    Start start{range_.end - range_.first};
    film.open_run_at(range_.first);
    if (!options_.file) return start;

    if (!hold_) hold_ = guard_.hold();
    if (!lock_) lock_ = lock_checkpoint(*options_.file, log_);
    std::error_code error;
    const bool exists = std::filesystem::status(*options_.file, error).type() != std::filesystem::file_type::not_found;
    if (exists && options_.resume) resume(film, workers, start);
    if (exists && !options_.resume)
        log_.warn("{} exists and will be replaced; to go on with it, add --resume", options_.file->string());
    is_keeping_ = true;
    since_kept_ = {};
    return start;
}

void Checkpointer::resume(Film& film, std::span<const WorkerStatistics> workers, Start& start) {
    const std::string name = options_.file.value().string();
    Checkpoint earlier = read_checkpoint(name);
    std::set<std::string> builds = earlier.record.builds, devices = earlier.record.devices;
    if (earlier.record.settings.noise_threshold) start.goals = std::move(earlier.goals);
    resume_film(film, record_, std::move(earlier), name, range_, log_);
    if (lacks_see_through() && needs_see_through_) {
        fail(ErrorKind::input,
             "{} has samples of an earlier picture revision, which cannot show the background through glass; go on "
             "with --transparent alone, which keeps the glass opaque, or start another checkpoint",
             name);
    }

    const auto is_here = [&](const std::string& device) {
        return std::ranges::count(workers, device, &WorkerStatistics::device) > 0;
    };
    if (!std::ranges::all_of(devices, is_here)) {
        log_.warn("{} is from another device model ({}), so the bits may differ from a single render's", name,
                  fmt::join(devices, ", "));
    }
    const auto [least, most] = film.open_run().range();
    log_.print(LogLevel::notice, "Resuming {}, which has {} of {} samples", name,
               least == most ? std::to_string(most) : fmt::format("{} to {}", least, most), start.samples);
    if (most > start.samples) log_.warn("{} has more samples than are asked for; they all stay", name);
    start.earlier_devices.assign(devices.begin(), devices.end());
    record_.builds.merge(builds);
    record_.devices.merge(devices);
}

bool Checkpointer::is_due(bool has_news) {
    if (!is_keeping_) return false;
    if (!guard_.is_exiting()) return has_news && since_kept_.seconds() >= options_.interval;

    if (!since_exit_) since_exit_.emplace();
    has_news = has_news || failure_;
    if (has_news && since_exit_->seconds() < patience) return true;
    if (has_news) log_.warn("the devices do not answer, so {} stays as it was", options_.file.value().string());
    stop_keeping();
    return false;
}

void Checkpointer::keep(const UnfinishedFrame& frame, const SampleGoals& goals, bool is_finished) {
    if (!is_keeping_) return;
    record_.devices.merge(device_models(frame.workers));
    // An exit that begins during a write that fails gets a try of its own.
    const bool is_last = is_finished || guard_.is_exiting();
    failure_ = error_of([&] {
        std::string bytes = encode_checkpoint(record_, frame.film, goals, frame.has_planes);
        if (is_finished) bytes.swap(unwritten_);
        write(is_finished ? unwritten_ : bytes, is_last ? LogLevel::notice : LogLevel::stage);
        std::string{}.swap(unwritten_);
    });
    // At once, since a failure to write the images would hide this one.
    if (failure_) log_.warn("{}; any earlier checkpoint stays as it was", failure_->what());
    since_kept_ = {};
    if (!unwritten_.empty()) {
        is_keeping_ = false;
    } else if (is_last) {
        stop_keeping();
    }
}

void Checkpointer::write(std::string_view bytes, LogLevel level) const {
    write_file_atomically(options_.file.value(), bytes);
    log_.print(level, "Wrote {}", options_.file->string());
}

void Checkpointer::stop_keeping() {
    is_keeping_ = false;
    lock_.reset();
    hold_.reset();
}

void Checkpointer::write_again() {
    if (!unwritten_.empty()) failure_ = error_of([&] { write(std::exchange(unwritten_, {}), LogLevel::notice); });
    stop_keeping();
    if (failure_) throw Error{*failure_};
}

} // namespace angara::engine
