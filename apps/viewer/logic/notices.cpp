#include "viewer/logic/notices.h"

#include "angara/text.h"

namespace angara::viewer {
namespace {

constexpr std::size_t most_notices = 4;
constexpr double notice_seconds = 4, warning_seconds = 12;

} // namespace

void Notices::report(LogLevel level, std::string_view message) { add(level, safe_lines(message)); }

void Notices::add(LogLevel level, std::string_view message) {
    if (console_ && level <= console_level_) console_(level, message);
    if (level > LogLevel::notice) return;
    {
        const std::lock_guard lock{mutex_};
        if (notices_.size() == most_notices) notices_.erase(notices_.begin());
        notices_.push_back({std::string{message}, level == LogLevel::warning});
    }
    added_();
}

std::vector<Notice> Notices::latest() const {
    const std::lock_guard lock{mutex_};
    return notices_;
}

bool Notices::expire() {
    const auto is_old = [](const Notice& notice) {
        return seconds_since(notice.time) > (notice.is_warning ? warning_seconds : notice_seconds);
    };
    const std::lock_guard lock{mutex_};
    return std::erase_if(notices_, is_old) > 0;
}

} // namespace angara::viewer
