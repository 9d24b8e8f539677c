// Which of Angara's corrections to its pictures some samples were rendered with. api/corrections.cpp lists them.
#pragma once

#include <string>
#include <vector>

namespace angara::engine {

struct Correction {
    /// The first picture revision that has it.
    int revision = 0;
    /// What has changed, as a clause for an error message.
    std::string reason;
};

struct PictureRevision {
    /// 0 for what was stored before revisions were recorded.
    int number = 0;
    /// Those of the corrections up to `number` that change this picture.
    std::vector<Correction> corrections;

    /// Why the picture differs from the one of an earlier revision. Empty where it does not.
    std::string changes_since(int earlier) const {
        std::string reasons;
        for (const Correction& correction : corrections) {
            if (correction.revision > earlier) reasons += (reasons.empty() ? "" : "; ") + correction.reason;
        }
        return reasons;
    }
};

} // namespace angara::engine
