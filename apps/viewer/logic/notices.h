#pragma once

#include <algorithm>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "angara/log.h"
#include "viewer/logic/clock.h"

namespace angara::viewer {

struct Notice {
    std::string text;
    bool is_warning = false;
    Clock::time_point time = Clock::now();
};

/// The latest notices and warnings, for showing in the window. Thread-safe.
class Notices {
public:
    /// Messages up to `console_level` go on to `console` too. `added` is called on the thread that writes.
    Notices(LogCallback console, LogLevel console_level, std::function<void()> added)
        : console_(std::move(console)), console_level_(console_level), added_(std::move(added)) {}

    /// Returns `LoadOptions` or `RendererOptions` with a log that is valid as long as the notices are.
    template <typename Options>
    Options attached(Options options) {
        options.log = [this](LogLevel level, std::string_view message) { add(level, message); };
        options.log_level = std::max(console_level_, LogLevel::notice);
        return options;
    }
    /// For the viewer's own messages.
    void report(LogLevel level, std::string_view message);

    /// Oldest first.
    std::vector<Notice> latest() const;
    /// Drops those that have had their time, and returns whether there were any.
    bool expire();

private:
    void add(LogLevel level, std::string_view message);

    const LogCallback console_;
    const LogLevel console_level_;
    const std::function<void()> added_;
    mutable std::mutex mutex_;
    std::vector<Notice> notices_;
};

} // namespace angara::viewer
