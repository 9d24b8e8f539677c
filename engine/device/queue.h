#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "device/buffer.h"
#include "device/kernel.h"
#include "device/queue_statistics.h"

namespace angara::engine {

/// Bytes on their way from the device. It may be dropped without waiting, but must not outlive its queue.
class PendingRead {
public:
    PendingRead();
    ~PendingRead();
    PendingRead(PendingRead&& other) noexcept;
    PendingRead& operator=(PendingRead&& other) noexcept;

    /// Waits for all that was queued before the read, and for nothing after it. Call it once.
    std::vector<std::byte> wait();

private:
    friend class Queue;
    struct State;
    std::unique_ptr<State> state_;
};

/// A device's in-order queue, for one thread at a time. Its waits sleep; none spins a core.
class Queue {
public:
    struct State;
    explicit Queue(std::unique_ptr<State> state);
    /// Waits for the queued work.
    ~Queue();
    Queue(const Queue&) = delete;
    Queue& operator=(const Queue&) = delete;

    /// For big uploads. Waits until `bytes` may be freed, and so for earlier launches too.
    void write(const Buffer& buffer, std::span<const std::byte> bytes, std::size_t offset = 0);
    /// For small payloads, which it copies. Never waits.
    void write_async(const Buffer& buffer, std::span<const std::byte> bytes, std::size_t offset = 0);
    /// These never wait.
    void zero(const Buffer& buffer);
    void copy(const Buffer& from, std::size_t from_offset, const Buffer& to, std::size_t to_offset, std::size_t bytes);

    /// Waits for all earlier work.
    void read(const Buffer& buffer, std::span<std::byte> bytes, std::size_t offset = 0);
    /// Memory for `read` whose pages are mapped; it may outlive the queue, and `bytes` is above 0. Pinning makes reads
    /// several times faster, and takes as long as ten of them, so a size that keeps coming gets it unasked. Any thread
    /// may call it.
    std::shared_ptr<std::byte[]> host_memory(std::size_t bytes, bool pinned);
    /// For small counters. Sends the queued work to the device and returns at once.
    PendingRead read_async(const Buffer& buffer, std::size_t bytes, std::size_t offset = 0);

    /// Runs `items` work-items, rounded up to a multiple of `group_size`. Where the device cannot run the kernel in
    /// such groups, the same work-items run in smaller ones, so a kernel must go by their global IDs alone.
    void launch(Kernel& kernel, std::size_t items, std::size_t group_size);

    /// Waits for all earlier work.
    void finish();

    /// Finishes, and returns the times since the last call. Logs the combination table at `LogLevel::kernels`.
    QueueReport take_report();

private:
    friend class PendingRead;
    std::unique_ptr<State> state_;
};

} // namespace angara::engine
