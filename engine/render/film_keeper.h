#pragma once

#include "film/adaptive.h"
#include "render/renderer.h"

namespace angara::engine {

/// Lets a film outlive its render. It is called on the thread that renders.
class FilmKeeper {
public:
    struct Start {
        /// The samples that the film's open run is to reach.
        std::uint32_t samples = 0;
        /// Where an earlier run has decided some.
        std::optional<SampleGoals> goals;
        std::vector<std::string> earlier_devices;
    };

    FilmKeeper() = default;
    virtual ~FilmKeeper() = default;
    FilmKeeper(const FilmKeeper&) = delete;
    FilmKeeper& operator=(const FilmKeeper&) = delete;

    /// Gives the empty film what earlier runs have left, and opens the run that is to grow.
    virtual Start restore(Film& film, std::span<const WorkerStatistics> workers) = 0;

    /// Asked often. Where it agrees, the round is paused and `keep` soon follows. `has_news` says whether anything has
    /// been sampled since the last.
    virtual bool is_due(bool has_news) = 0;
    /// Also called for the finished film.
    virtual void keep(const UnfinishedFrame& frame, const SampleGoals& goals, bool is_finished) = 0;
};

} // namespace angara::engine
