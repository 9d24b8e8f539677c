#pragma once

#include <filesystem>
#include <shared_mutex>

#include "base/stopwatch.h"
#include "film/checkpoint.h"
#include "render/film_keeper.h"

namespace angara::cli {

struct CheckpointOptions {
    /// A pattern.
    std::optional<std::filesystem::path> file;
    /// Seconds.
    double interval = 60;
    bool resume = false;
    std::optional<engine::SampleRange> range;
    /// Whether one of the frame's images needs the film's see-through layers.
    bool needs_see_through = false;
};

/// Gives one frame its range of samples, and keeps its checkpoint: now and then, on a signal, and at the end.
class CheckpointKeeper : public engine::FilmKeeper {
public:
    /// `options.file` is this frame's own. Throws an input error for a range that the settings rule out.
    CheckpointKeeper(CheckpointOptions options, engine::FilmRecord record, engine::Log log);

    Start restore(engine::Film& film, std::span<const engine::WorkerStatistics> workers) override;
    bool is_due(bool has_news) override;
    void keep(const engine::UnfinishedFrame& frame, const engine::SampleGoals& goals, bool is_finished) override;

    /// Throws the output error that kept the finished film from being written. It waits for this call so that the
    /// images can be tried first.
    void check_written() const;

    /// Whether the see-through layers are of no use, since the resumed samples are missing from them.
    bool lacks_see_through() const { return record_.traits.lacks_see_through; }

private:
    void resume(engine::Film& film, std::span<const engine::WorkerStatistics> workers, Start& start);

    const CheckpointOptions options_;
    const engine::SampleRange range_;
    engine::FilmRecord record_;
    const engine::Log log_;
    engine::Stopwatch since_kept_;
    std::optional<engine::Stopwatch> since_signal_;
    /// Held for as long as a signal would lose samples.
    std::shared_lock<std::shared_mutex> postponed_;
    std::exception_ptr failure_;
};

} // namespace angara::cli
