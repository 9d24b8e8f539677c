#pragma once

#include <cstddef>
#include <memory>

#include "device/opencl.h"

namespace angara::engine {

/// Memory that a device copies to and from without the driver's staging. It may outlive the device.
std::shared_ptr<std::byte[]> allocate_pinned(const Context& context, const cl::CommandQueue& queue, std::size_t size);

/// Blocks for large reads. They are used again, since fresh memory takes longer to touch than to fill.
class HostMemoryPool {
public:
    HostMemoryPool(const Context& context, cl::CommandQueue queue);

    /// As `Queue::host_memory`. It returns to the pool when its last owner lets go.
    std::shared_ptr<std::byte[]> take(std::size_t size, bool pinned);

private:
    struct Shelf;

    const Context& context_;
    cl::CommandQueue queue_;
    std::shared_ptr<Shelf> shelf_;
};

} // namespace angara::engine
