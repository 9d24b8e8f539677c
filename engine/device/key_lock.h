#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "base/hash.h"

namespace angara::engine {

/// What `FileLock` is between processes, between threads: one holder for each key, unless that holder stalls.
class KeyLock {
public:
    using Clock = std::chrono::steady_clock;

    /// The keys that are held.
    class Table {
        friend class KeyLock;
        struct Holder {
            const KeyLock* lock = nullptr;
            std::optional<Clock::time_point> working_since;
        };
        std::mutex mutex_;
        std::condition_variable released_;
        std::map<Digest, Holder> holders_;
    };

    /// Waits until the key is free, or its holder has worked for longer than `patience`. `while_waiting` is called
    /// every few milliseconds, and may throw to end the wait.
    KeyLock(Table& table, const Digest& key, std::chrono::milliseconds patience,
            const std::function<void()>& while_waiting);
    ~KeyLock();
    KeyLock(const KeyLock&) = delete;
    KeyLock& operator=(const KeyLock&) = delete;

    /// Waiters count their patience from here, since before it the holder may itself be waiting for a process.
    void start_work();

    bool gave_up_on_holder() const { return gave_up_; }

private:
    /// The table's row while this lock is its holder, else null.
    Table::Holder* own_row() const;

    Table& table_;
    Digest key_;
    bool gave_up_ = false;
};

} // namespace angara::engine
