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

    TransferPool(const Context& context, cl::CommandQueue queue);
    /// Waits for the queue.
    ~TransferPool();
    TransferPool(const TransferPool&) = delete;
    TransferPool& operator=(const TransferPool&) = delete;

    /// The memory is reused once the event has ended and the caller has let go.
    std::shared_ptr<Transfer> begin(std::size_t size);

private:
    void reclaim();

    cl::CommandQueue queue_;
    cl::Buffer pinned_;
    std::byte* mapped_ = nullptr;
    std::vector<std::byte*> free_slots_;
    std::deque<std::shared_ptr<Transfer>> in_use_;
};

} // namespace angara::engine
