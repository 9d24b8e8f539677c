#include "angara/log_buffer.h"

#include <mutex>
#include <utility>

namespace angara {

struct LogBuffer::State {
    std::mutex mutex;
    std::vector<LogMessage> messages;
};

LogBuffer::LogBuffer() : state_(std::make_shared<State>()) {}

LogCallback LogBuffer::callback() const {
    return [state = state_](LogLevel level, std::string_view text) {
        const std::lock_guard lock{state->mutex};
        state->messages.push_back({level, std::string{text}});
    };
}

std::vector<LogMessage> LogBuffer::take() {
    const std::lock_guard lock{state_->mutex};
    return std::exchange(state_->messages, {});
}

} // namespace angara
