#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <thread>

#include "base/descriptor.h"

namespace angara::engine {

/// A lock between processes that saves duplicate work, and that correctness must not depend on: it is taken from a
/// holder that stalls, and it holds nothing where the file cannot be made or locked. The system frees it when its
/// holder dies. The holder touches the file as a sign of life, and removes it at the end.
class FileLock {
public:
    /// When a holder counts as stalled.
    struct Patience {
        /// Without a sign of life, as when its process is suspended.
        std::chrono::milliseconds silent;
        /// In all, as when it hangs in a call.
        std::chrono::milliseconds total;
    };

    /// Waits for the lock. `while_waiting` is called every few milliseconds, and may throw to end the wait.
    FileLock(std::filesystem::path path, Patience patience, const std::function<void()>& while_waiting);
    ~FileLock();
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;

    bool gave_up_on_holder() const { return gave_up_; }

private:
    std::filesystem::path path_;
    Descriptor file_;
    bool gave_up_ = false;
    std::jthread heartbeat_;
};

} // namespace angara::engine
