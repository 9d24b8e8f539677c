#pragma once

#include <mutex>
#include <string>
#include <string_view>

#include "base/log.h"

namespace angara::test {

inline int occurrences(std::string_view text, std::string_view part) {
    int count = 0;
    for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

/// Keeps messages as lines, with "warning: " before the warnings.
class RecordedLog {
public:
    engine::Log log(LogLevel most_detailed = LogLevel::detail) {
        return {[this](LogLevel level, std::string_view message) {
                    const std::lock_guard lock{mutex_};
                    text_ += fmt::format("{}{}\n", level == LogLevel::warning ? "warning: " : "", message);
                },
                most_detailed};
    }

    std::string text() const {
        const std::lock_guard lock{mutex_};
        return text_;
    }

    int count(std::string_view part) const { return occurrences(text(), part); }

private:
    mutable std::mutex mutex_;
    std::string text_;
};

} // namespace angara::test
