#include "device/pocl_launch.h"

#include <map>
#include <mutex>
#include <set>
#include <shared_mutex>
#include <tuple>

namespace angara::engine {
namespace {

struct KernelUse {
    std::shared_mutex mutex;
    std::size_t widest = 0;
    std::set<std::weak_ptr<cl::CommandQueue>, std::owner_less<>> queues;
};

/// PoCL's records belong to the process, whatever the context or the device.
KernelUse& use_of(const Kernel::State& kernel, std::size_t group_size) {
    static std::mutex mutex;
    static std::map<std::tuple<Digest, std::string, std::size_t>, KernelUse> uses;
    const std::lock_guard lock{mutex};
    return uses[{kernel.program_key, kernel.name, group_size}];
}

} // namespace

bool is_pocl(const DeviceInfo& device) { return device.platform == "Portable Computing Language"; }

cl_int launch_on_pocl(const std::shared_ptr<cl::CommandQueue>& queue, const Kernel::State& kernel, std::size_t items,
                      std::size_t group_size, const std::function<cl_int()>& enqueue) {
    KernelUse& use = use_of(kernel, group_size);
    if (const std::shared_lock lock{use.mutex}; items <= use.widest && use.queues.contains(queue)) return enqueue();

    // A queue's first launch comes here too, since the widest may still be waiting in a queue that was alone.
    const std::lock_guard lock{use.mutex};
    std::erase_if(use.queues, [](const auto& user) { return user.expired(); });
    use.queues.insert(queue);
    for (const auto& user : use.queues) {
        const auto other = user.lock();
        if (!other || other == queue) continue;
        // Not finish(), which would also wait for all that its owner goes on adding.
        cl::Event marker;
        if (other->enqueueMarkerWithWaitList(nullptr, &marker) == CL_SUCCESS) marker.wait();
    }
    const cl_int code = enqueue();
    if (code == CL_SUCCESS) use.widest = std::max(use.widest, items);
    if (use.queues.size() > 1) queue->finish();
    return code;
}

} // namespace angara::engine
