#include "device/key_lock.h"

namespace angara::engine {

KeyLock::KeyLock(Table& table, const Digest& key, std::chrono::milliseconds patience,
                 const std::function<void()>& while_waiting)
    : table_(table), key_(key) {
    constexpr std::chrono::milliseconds poll_interval{20};
    std::unique_lock lock{table_.mutex_};
    while (table_.holders_.contains(key_)) {
        const std::optional<Clock::time_point> since = table_.holders_.at(key_).working_since;
        gave_up_ = since && Clock::now() - *since >= patience;
        if (gave_up_) break;
        lock.unlock();
        while_waiting();
        lock.lock();
        table_.released_.wait_for(lock, poll_interval, [&] { return !table_.holders_.contains(key_); });
    }
    table_.holders_[key_] = {this, std::nullopt};
}

KeyLock::~KeyLock() {
    const std::lock_guard lock{table_.mutex_};
    if (own_row() != nullptr) table_.holders_.erase(key_);
    table_.released_.notify_all();
}

void KeyLock::start_work() {
    const std::lock_guard lock{table_.mutex_};
    if (Table::Holder* row = own_row()) row->working_since = Clock::now();
}

KeyLock::Table::Holder* KeyLock::own_row() const {
    const auto row = table_.holders_.find(key_);
    return row != table_.holders_.end() && row->second.lock == this ? &row->second : nullptr;
}

} // namespace angara::engine
