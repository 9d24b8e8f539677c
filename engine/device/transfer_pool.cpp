#include "device/transfer_pool.h"

#include "device/host_memory.h"

namespace angara::engine {
namespace {

constexpr std::size_t slot_size = 8192;
constexpr std::size_t slot_count = 64;

} // namespace

TransferPool::TransferPool(const Context& context, const cl::CommandQueue& queue)
    : pinned_(allocate_pinned(context, queue, slot_size * slot_count)) {
    for (std::size_t slot = 0; slot < slot_count; ++slot) free_slots_.push_back(pinned_.get() + slot * slot_size);
}

std::shared_ptr<TransferPool::Transfer> TransferPool::begin(std::size_t size) {
    if (free_slots_.empty() || size > slot_size) reclaim();
    auto transfer = std::make_shared<Transfer>();
    if (free_slots_.empty() || size > slot_size) {
        transfer->overflow.resize(size);
        transfer->bytes = transfer->overflow.data();
    } else {
        transfer->bytes = free_slots_.back();
        free_slots_.pop_back();
    }
    in_use_.push_back(transfer);
    return transfer;
}

void TransferPool::reclaim() {
    for (auto place = in_use_.begin(); place != in_use_.end();) {
        const Transfer& transfer = **place;
        // The queue is in order, so no later transfer has ended either.
        if (transfer.event() != nullptr && transfer.event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE) {
            return;
        }
        if (place->use_count() > 1) {
            ++place;
            continue;
        }
        if (transfer.overflow.empty()) free_slots_.push_back(transfer.bytes);
        place = in_use_.erase(place);
    }
}

} // namespace angara::engine
