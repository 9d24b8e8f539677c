#pragma once

#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "angara/farm.h"
#include "base/error.h"

namespace angara::engine {

/// Values in a row, as their bytes: all ranks run one build on one kind of processor.
class Message {
public:
    Message() = default;
    explicit Message(std::string bytes) : bytes_(std::move(bytes)) {}

    template <typename... Values>
    static Message of(const Values&... values) {
        Message message;
        (message.put(values), ...);
        return message;
    }

    template <typename Value>
    void put(const Value& value) {
        if constexpr (requires { value.data(); }) {
            put(value.size());
            bytes_.append(reinterpret_cast<const char*>(value.data()), std::span{value}.size_bytes());
        } else {
            static_assert(std::is_trivially_copyable_v<Value>);
            bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
        }
    }

    /// In the order in which they were put.
    template <typename Value>
    Value take() {
        Value value{};
        if constexpr (requires { value.data(); }) {
            value.resize(take<std::size_t>());
            copy_to(std::as_writable_bytes(std::span{value}));
        } else {
            copy_to(std::as_writable_bytes(std::span{&value, 1}));
        }
        return value;
    }

    template <typename... Values>
    void take_into(Values&... values) {
        ((values = take<Values>()), ...);
    }

    std::string release() { return std::move(bytes_); }

private:
    void copy_to(std::span<std::byte> to) {
        if (to.size() > bytes_.size() - taken_) fail(ErrorKind::internal, "a rank's message is too short");
        bytes_.copy(reinterpret_cast<char*>(to.data()), to.size(), taken_);
        taken_ += to.size();
    }

    std::string bytes_;
    std::size_t taken_ = 0;
};

enum class Tag { begin, hello, order, answer, tally };

/// A farm's channels, for messages.
struct Mail {
    Farm* farm;

    void send(int to, Tag tag, Message message = {}) const { farm->send(to, static_cast<int>(tag), message.release()); }
    Message receive(int from, Tag tag) const { return Message{farm->receive(from, static_cast<int>(tag))}; }
};

} // namespace angara::engine
