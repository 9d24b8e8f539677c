#pragma once

#include <memory>
#include <unordered_map>

namespace angara::engine {

/// What was made from objects that never change, kept for as long as somebody else keeps those objects alive.
template <typename Value>
class WhileAlive {
public:
    /// Null where there is none.
    Value* find(const void* object) {
        const auto found = entries_.find(object);
        return found != entries_.end() && !found->second.owner.expired() ? &found->second.value : nullptr;
    }

    /// For an object that `find` knows.
    const Value& at(const void* object) const { return entries_.at(object).value; }

    /// The value must not keep the object alive.
    Value& add(const std::shared_ptr<const void>& object, Value value) {
        return entries_.insert_or_assign(object.get(), Entry{object, std::move(value)}).first->second.value;
    }

    /// Frees the values whose objects are gone.
    void sweep() {
        std::erase_if(entries_, [](const auto& entry) { return entry.second.owner.expired(); });
    }

private:
    struct Entry {
        std::weak_ptr<const void> owner;
        Value value;
    };

    std::unordered_map<const void*, Entry> entries_;
};

} // namespace angara::engine
