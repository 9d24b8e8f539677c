#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>

namespace angara::engine::arrangement {

/// Values of any type that can be made again, within a number of bytes. The one that was used longest ago goes first.
/// Any thread may call it.
class Cache {
public:
    explicit Cache(std::uint64_t limit) : limit_(limit) {}

    /// A key is the address of whatever describes the value. Null where there is none.
    template <typename Value>
    std::shared_ptr<const Value> find(const void* key) {
        const std::lock_guard lock{mutex_};
        const auto found = index_.find(key);
        if (found == index_.end()) return nullptr;
        entries_.splice(entries_.end(), entries_, found->second);
        return std::static_pointer_cast<const Value>(found->second->value);
    }

    /// Returns the value that another thread has kept meanwhile, or else this one.
    template <typename Value>
    std::shared_ptr<const Value> keep(const void* key, Value value, std::uint64_t bytes) {
        auto shared = std::make_shared<const Value>(std::move(value));
        const std::lock_guard lock{mutex_};
        if (const auto found = index_.find(key); found != index_.end())
            return std::static_pointer_cast<const Value>(found->second->value);
        index_[key] = entries_.insert(entries_.end(), {key, shared, bytes});
        for (held_ += bytes; held_ > limit_; entries_.pop_front()) {
            held_ -= entries_.front().bytes;
            index_.erase(entries_.front().key);
        }
        return shared;
    }

private:
    struct Entry {
        const void* key;
        std::shared_ptr<const void> value;
        std::uint64_t bytes;
    };

    std::mutex mutex_;
    std::uint64_t limit_, held_ = 0;
    std::list<Entry> entries_;
    std::map<const void*, std::list<Entry>::iterator> index_;
};

} // namespace angara::engine::arrangement
