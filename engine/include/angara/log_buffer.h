#pragma once

#include <memory>
#include <string>
#include <vector>

#include "angara/log.h"

namespace angara {

struct LogMessage {
    LogLevel level;
    std::string text;
};

/// Keeps messages until the application asks for them, on a thread of its choice. Copies share the messages.
class LogBuffer {
public:
    LogBuffer();
    LogBuffer(const LogBuffer&) = default;
    LogBuffer& operator=(const LogBuffer&) = default;

    /// Adds to the buffer. It may outlive the buffer, and serve several renderers at once.
    LogCallback callback() const;

    /// The messages since the last call, the oldest first.
    std::vector<LogMessage> take();

private:
    struct State;
    std::shared_ptr<State> state_;
};

} // namespace angara
