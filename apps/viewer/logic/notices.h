#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "base/log.h"
#include "base/stopwatch.h"

namespace angara::viewer {

struct Notice {
    std::string text;
    bool is_warning = false;
    engine::Stopwatch age;
};

/// The latest notices and warnings, for showing in the window. Thread-safe.
class Notices {
public:
    /// Every message goes on to `console` too. `added` is called on the thread that writes.
    Notices(const engine::Log& console, std::function<void()> added);

    /// Valid as long as the notices are.
    const engine::Log& log() const { return log_; }
    /// Oldest first.
    std::vector<Notice> latest() const;
    /// Drops those that have had their time, and returns whether there were any.
    bool expire();

private:
    mutable std::mutex mutex_;
    std::vector<Notice> notices_;
    engine::Log log_;
};

} // namespace angara::viewer
