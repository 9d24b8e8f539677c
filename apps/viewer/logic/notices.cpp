#include "viewer/logic/notices.h"

namespace angara::viewer {
namespace {

constexpr std::size_t most_notices = 4;
constexpr double notice_seconds = 4, warning_seconds = 12;

LogLevel most_detailed(const engine::Log& log) {
    LogLevel level = LogLevel::launch;
    while (level > LogLevel::notice && !log.enabled(level)) level = static_cast<LogLevel>(static_cast<int>(level) - 1);
    return level;
}

} // namespace

Notices::Notices(const engine::Log& console, std::function<void()> added) {
    const auto write = [this, console, tell = std::move(added)](LogLevel level, std::string_view message) {
        console.write(level, message);
        if (level > LogLevel::notice) return;
        {
            const std::lock_guard lock{mutex_};
            if (notices_.size() == most_notices) notices_.erase(notices_.begin());
            notices_.push_back({std::string{message}, level == LogLevel::warning});
        }
        tell();
    };
    log_ = {write, most_detailed(console)};
}

std::vector<Notice> Notices::latest() const {
    const std::lock_guard lock{mutex_};
    return notices_;
}

bool Notices::expire() {
    const auto is_old = [](const Notice& notice) {
        return notice.age.seconds() > (notice.is_warning ? warning_seconds : notice_seconds);
    };
    const std::lock_guard lock{mutex_};
    return std::erase_if(notices_, is_old) > 0;
}

} // namespace angara::viewer
