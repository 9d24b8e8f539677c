#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <vector>

#include "device/opencl.h"

namespace angara::engine {

/// Host memory for transfers that nobody waits for at once. It is pinned, since NVIDIA's driver makes a transfer from
/// or to ordinary memory wait in the call that queues it, and made ahead of time, since mapping it waits for the queue.
class TransferPool {
public:
    struct Transfer {
        std::byte* bytes = nullptr;
        /// To be set by the command that uses the memory.
        cl::Event event;
        /// In place of a pinned slot, where none is free or large enough.
        std::vector<std::byte> overflow;
    };

    TransferPool(const Context& context, const cl::CommandQueue& queue);
    TransferPool(const TransferPool&) = delete;
    TransferPool& operator=(const TransferPool&) = delete;

    /// The memory is reused once the event has ended and the caller has let go.
    std::shared_ptr<Transfer> begin(std::size_t size);

private:
    void reclaim();

    std::vector<std::byte*> free_slots_;
    std::deque<std::shared_ptr<Transfer>> in_use_;
    /// Last, since freeing it waits for the queue, which may still use the transfers.
    std::shared_ptr<std::byte[]> pinned_;
};

} // namespace angara::engine
