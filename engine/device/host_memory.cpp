#include "device/host_memory.h"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

namespace angara::engine {
namespace {

/// Pinned memory cannot be swapped out, and a film beyond this takes far longer to render than to read.
constexpr std::size_t largest_pinned = std::size_t{256} << 20;

/// Pinning takes as long as it saves in about this many reads.
constexpr int reads_before_pinning = 8;

struct Block {
    std::shared_ptr<std::byte[]> bytes;
    std::size_t size = 0;
    bool is_pinned = false;
};

} // namespace

struct HostMemoryPool::Shelf {
    std::mutex mutex;
    std::vector<Block> blocks;
    /// The last size that was asked for, and how many times in a row.
    std::size_t size = 0;
    int repeats = 0;
};

std::shared_ptr<std::byte[]> allocate_pinned(const Context& context, const cl::CommandQueue& queue, std::size_t size) {
    cl_int code = CL_SUCCESS;
    const cl::Buffer buffer{context.context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size, nullptr, &code};
    context.check(code, "clCreateBuffer");
    void* mapped =
        queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, nullptr, nullptr, &code);
    context.check(code, "clEnqueueMapBuffer");
    return {static_cast<std::byte*>(mapped), [buffer, queue](std::byte* bytes) {
                queue.enqueueUnmapMemObject(buffer, bytes);
                queue.finish();
            }};
}

HostMemoryPool::HostMemoryPool(const Context& context, cl::CommandQueue queue)
    : context_(context), queue_(std::move(queue)), shelf_(std::make_shared<Shelf>()) {}

std::shared_ptr<std::byte[]> HostMemoryPool::take(std::size_t size, bool pinned) {
    Block block;
    {
        const std::lock_guard lock{shelf_->mutex};
        shelf_->repeats =
            std::exchange(shelf_->size, size) == size ? std::min(shelf_->repeats + 1, reads_before_pinning) : 0;
        pinned = (pinned || shelf_->repeats == reads_before_pinning) && context_.info.type != DeviceType::cpu &&
                 size <= largest_pinned;
        std::erase_if(shelf_->blocks, [&](const Block& free) { return free.size < size; });
        if (!shelf_->blocks.empty()) {
            block = std::move(shelf_->blocks.back());
            shelf_->blocks.pop_back();
        }
    }
    if (!block.bytes || (!block.is_pinned && pinned))
        block = {pinned ? allocate_pinned(context_, queue_, size) : std::make_unique<std::byte[]>(size), size, pinned};
    return {block.bytes.get(), [block, shelf = shelf_](std::byte*) {
                const std::lock_guard lock{shelf->mutex};
                shelf->blocks.push_back(block);
            }};
}

} // namespace angara::engine
