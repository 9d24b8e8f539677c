#pragma once

#include <algorithm>
#include <cmath>

namespace angara::engine {

/// Chooses how far to reduce the first picture after a change, from how long the last ones took.
class DraftSize {
public:
    /// Along each side.
    int reduction() const { return reduction_; }

    /// A picture at the present reduction took this long.
    void record(double seconds) {
        const double fitting = reduction_ * std::sqrt(seconds / budget);
        const int next = static_cast<int>(std::ceil(std::clamp<double>(fitting, 1, largest)));
        // The first picture of a size also pays for its buffers, and any one may meet a hiccup.
        was_late_ = next > reduction_ && !was_late_;
        if (was_late_) return;
        if (next > reduction_) patience_ = pictures_between_tries;
        // Part of the time does not grow with the pixels, so a finer size may fit where the estimate says no.
        const bool try_finer = next == reduction_ && next > 1 && seconds < 0.7 * budget && --patience_ < 0;
        reduction_ = try_finer ? next - 1 : next;
    }

private:
    static constexpr double budget = 0.028;
    static constexpr int largest = 16, pictures_between_tries = 16;

    int reduction_ = 4, patience_ = 0;
    bool was_late_ = false;
};

} // namespace angara::engine
