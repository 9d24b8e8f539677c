// Plain values between two processes of one build.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

namespace angara::engine {

/// One end of a socket. The same calls send values on one side and receive them on the other, so a struct lists its
/// fields once, in a function `void transfer(Wire&, Struct&)` of its namespace.
class Wire {
public:
    enum class End { sending, receiving };
    /// Thrown where the other side has gone, or sends nonsense.
    struct Broken {};

    /// `max_bytes` limits each list.
    Wire(int socket, End end, std::uint64_t max_bytes = UINT64_MAX)
        : socket_(socket), end_(end), max_bytes_(max_bytes) {}

    template <typename... Values>
    void operator()(Values&... values) {
        (pass(values), ...);
    }

    /// The other side receives a string.
    void send_text(std::string_view text);

private:
    template <typename Value>
    void pass(Value& value) {
        if constexpr (std::is_trivially_copyable_v<Value>) {
            pass_bytes(&value, sizeof value);
        } else if constexpr (requires { value.resize(0); }) {
            using Element = typename Value::value_type;
            value.resize(pass_count(value.size(), sizeof(Element)));
            if constexpr (std::is_trivially_copyable_v<Element>) {
                pass_bytes(value.data(), value.size() * sizeof(Element));
            } else {
                for (Element& element : value) pass(element);
            }
        } else {
            transfer(*this, value);
        }
    }

    std::size_t pass_count(std::size_t count, std::size_t element_size);
    void pass_bytes(void* data, std::size_t size);

    int socket_;
    End end_;
    std::uint64_t max_bytes_;
};

} // namespace angara::engine
