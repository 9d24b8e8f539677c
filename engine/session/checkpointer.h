#pragma once

#include <filesystem>

#include "angara/batch.h"
#include "base/job_lock.h"
#include "base/stopwatch.h"
#include "film/checkpoint.h"
#include "render/film_keeper.h"

namespace angara::engine {

/// Gives one frame its range of samples, and keeps its checkpoint: now and then, on an exit, and at the end.
class Checkpointer : public FilmKeeper {
public:
    /// `options.file` is this frame's own. `needs_see_through` says whether one of its images needs the film's
    /// see-through layers. Throws an input error for a range that the settings rule out.
    Checkpointer(CheckpointOptions options, bool needs_see_through, FilmRecord record, ExitGuard guard, Log log);

    Start restore(Film& film, std::span<const WorkerStatistics> workers) override;
    bool is_due(bool has_news) override;
    void keep(const UnfinishedFrame& frame, const SampleGoals& goals, bool is_finished) override;

    /// A finished film that could not be written is kept, and so is the hold on an exit. This hands that hold over, so
    /// that the images can be written under it. Null where the film is in its file.
    ExitHold take_hold() { return std::move(hold_); }
    /// Tries once more to write such a film, and throws an output error where that fails too.
    void write_again();

    /// Whether the see-through layers are of no use, since the resumed samples are missing from them.
    bool lacks_see_through() const { return record_.traits.lacks_see_through; }

    /// Whether stopping the render now would lose samples that the file is to get.
    bool is_keeping() const { return is_keeping_; }

private:
    void stop_keeping();
    void write(std::string_view bytes, LogLevel level) const;
    void resume(Film& film, std::span<const WorkerStatistics> workers, Start& start);

    const CheckpointOptions options_;
    const bool needs_see_through_;
    const SampleRange range_;
    FilmRecord record_;
    const ExitGuard guard_;
    const Log log_;
    Stopwatch since_kept_;
    std::optional<Stopwatch> since_exit_;
    bool is_keeping_ = false;
    ExitHold hold_;
    /// After the hold, so that its file is gone before an exit.
    std::unique_ptr<JobLock> lock_;
    /// Why the file lacks the film of the last `keep`.
    std::optional<Error> failure_;
    /// The finished film's bytes, until they are in the file.
    std::string unwritten_;
};

} // namespace angara::engine
