// Runs a library that cannot be trusted with a damaged file in a child process, where a crash, an endless loop or a
// runaway allocation costs only an error.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>

namespace angara::engine {

/// What the child may use.
struct Allowance {
    /// Beyond what it inherits.
    std::uint64_t bytes = 0;
    /// Of processor time.
    std::uint64_t seconds = 0;
};

/// One end of the pipe from the child. The same calls send values there and receive them here, so a struct lists its
/// fields once, in a function `void transfer(Wire&, Struct&)` of its namespace.
class Wire {
public:
    enum class End { sending, receiving };

    Wire(int descriptor, End end, std::uint64_t max_bytes)
        : descriptor_(descriptor), end_(end), max_bytes_(max_bytes) {}

    template <typename... Values>
    void operator()(Values&... values) {
        (pass(values), ...);
    }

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

    int descriptor_;
    End end_;
    std::uint64_t max_bytes_;
};

/// Calls `work` in the child, and then `pass_result` on both sides. See `isolated`.
void run_isolated(const Allowance& allowance, const std::function<void()>& work,
                  const std::function<void(Wire&)>& pass_result);

/// What `work` returns in a forked child. An exception, a crash or an exhausted allowance becomes an input error, whose
/// message leaves out the file's name. The child has only the calling thread and no open files: `work` must not log,
/// use TBB or OpenCL, or take a lock that another thread may hold. This contains accidents, and is no sandbox.
template <typename Work>
auto isolated(const Allowance& allowance, const Work& work) {
    decltype(work()) result;
    run_isolated(
        allowance, [&] { result = work(); }, [&](Wire& wire) { wire(result); });
    return result;
}

/// For a library that opens files only by name, in the child: a file in memory, which lasts as long as the process.
std::string path_to_copy_of(std::string_view bytes);

} // namespace angara::engine
