#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "device/buffer.h"

namespace angara::engine {

/// An entry point of a built program, from `Device::kernel`.
class Kernel {
public:
    struct State;
    explicit Kernel(std::unique_ptr<State> state);
    ~Kernel();
    Kernel(const Kernel&) = delete;
    Kernel& operator=(const Kernel&) = delete;

    const std::string& name() const;

    /// The largest work-group that the device can run this kernel in.
    std::size_t max_group_size() const;

    /// Sets all arguments, for the launches from now on. Every argument is a buffer, __global or __constant, and must
    /// live until the last of those launches is queued.
    void set_arguments(std::span<const Buffer* const> buffers);

private:
    friend class Queue;
    std::unique_ptr<State> state_;
};

} // namespace angara::engine
