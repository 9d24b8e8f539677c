#include "base/log.h"

#include <mutex>

#include "base/printable.h"

namespace angara::engine {

struct Log::Sink {
    std::mutex mutex;
    LogCallback callback;
};

Log::Log(LogCallback callback, LogLevel most_detailed) : most_detailed_(most_detailed) {
    if (!callback) return;
    sink_ = std::make_shared<Sink>();
    sink_->callback = std::move(callback);
}

void Log::write(LogLevel level, std::string_view message) const {
    if (!enabled(level)) return;
    const std::lock_guard lock{sink_->mutex};
    sink_->callback(level, printable_lines(message));
}

} // namespace angara::engine
