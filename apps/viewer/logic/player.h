#pragma once

#include "viewer/logic/clock.h"
#include "viewer/logic/document.h"

namespace angara::viewer {

/// In seconds, of the animation that the scene's pose names, or else of those that play by default. It is not before
/// the document's start.
double animation_end(const Document& document);

/// Shows this moment, as an edit of the pose.
void seek(Document& document, double seconds);

/// Plays the animation over and over. One run is one step to undo, and any other edit or undo ends it.
class Player {
public:
    bool is_playing() const { return run_.has_value(); }
    void play(Document& document, Clock::time_point now = Clock::now());
    void stop() { run_.reset(); }
    /// Moves the pose on to the present, by skipping the frames that there was no time for.
    void advance(Document& document, Clock::time_point now = Clock::now());

private:
    struct Run {
        /// The document, and the step of its history, that it plays in.
        std::uint64_t document, step;
        Clock::time_point start;
        double first_moment;
    };

    std::optional<Run> run_;
};

} // namespace angara::viewer
