#pragma once

#include <memory>
#include <string_view>

#include <fmt/core.h>

#include "angara/log.h"

namespace angara::engine {

/// Where messages go. Copies share one callback and one lock, so messages from different threads never mix.
class Log {
public:
    /// Drops everything.
    Log() = default;
    Log(LogCallback callback, LogLevel most_detailed);

    bool enabled(LogLevel level) const { return sink_ && level <= most_detailed_; }
    void write(LogLevel level, std::string_view message) const;

    template <typename... Args>
    void print(LogLevel level, fmt::format_string<Args...> format, Args&&... args) const {
        if (enabled(level)) write(level, fmt::format(format, std::forward<Args>(args)...));
    }

    template <typename... Args>
    void warn(fmt::format_string<Args...> format, Args&&... args) const {
        print(LogLevel::warning, format, std::forward<Args>(args)...);
    }

private:
    struct Sink;
    std::shared_ptr<Sink> sink_;
    LogLevel most_detailed_ = LogLevel::warning;
};

} // namespace angara::engine
