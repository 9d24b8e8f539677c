#pragma once

#include <cstring>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "base/error.h"

namespace angara::mpi {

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
        if (to.size() > bytes_.size() - taken_) engine::fail(ErrorKind::internal, "a rank's message is too short");
        if (!to.empty()) std::memcpy(to.data(), bytes_.data() + taken_, to.size());
        taken_ += to.size();
    }

    std::string bytes_;
    std::size_t taken_ = 0;
};

} // namespace angara::mpi
