#pragma once

#include <cstddef>
#include <memory>

namespace angara::engine {

/// Memory on a device, from `Device::allocate`. It may be destroyed while queued work still uses it.
class Buffer {
public:
    /// No memory; a kernel sees a null pointer.
    Buffer();
    ~Buffer();
    Buffer(Buffer&& other) noexcept;
    Buffer& operator=(Buffer&& other) noexcept;

    /// Bytes.
    std::size_t size() const;

private:
    friend class Device;
    friend class Kernel;
    friend class Queue;
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace angara::engine
