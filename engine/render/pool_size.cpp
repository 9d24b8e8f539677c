#include "render/pool_size.h"

#include <algorithm>

#include "device/hardware.h"
#include "render/memory_need.h"
#include "shared/frame.h"

namespace angara::engine {
namespace {

/// A GPU needs many times its resident threads to hide each kernel's tail; a CPU wants the pool in its caches. Twice
/// as many paths are faster still, where they are small, and where no restart has to wait for a step.
std::uint64_t best_paths(const DeviceInfo& device, std::uint64_t path_bytes, bool is_interactive) {
    if (device.type == DeviceType::cpu) return std::uint64_t{device.compute_units} * 4096;
    return float_lanes(device) * (is_interactive ? 128 : std::clamp<std::uint64_t>((76 << 10) / path_bytes, 128, 256));
}

/// At least one.
std::uint64_t whole_groups(std::uint64_t items) {
    return std::max<std::uint64_t>((items + GROUP_SIZE - 1) / GROUP_SIZE, 1) * GROUP_SIZE;
}

} // namespace

PoolSize choose_pool(const MemoryNeed& need, const DeviceInfo& device, const PoolRequest& request) {
    // A CPU's pool is small, and its cores would take turns at the counter of scarce connections.
    const std::uint64_t paths_per_connection = device.type == DeviceType::cpu && request.chosen_paths == 0 ? 1 : 4;
    const std::uint64_t path_bytes = need.path_state + need.connection / paths_per_connection;
    const std::uint64_t wanted =
        request.chosen_paths != 0 ? request.chosen_paths : best_paths(device, path_bytes, request.is_interactive);
    const std::uint64_t most_paths =
        whole_groups(std::min(wanted, request.most_bytes / (path_bytes + need.path_planes)));
    const auto divide = [&](std::uint64_t paths, std::uint64_t connections, std::uint64_t record_bytes) {
        const std::uint64_t records = paths * need.path_state + connections * need.connection;
        return PoolSize{static_cast<std::uint32_t>(paths), static_cast<std::uint32_t>(connections), records,
                        records + paths * record_bytes};
    };
    const std::uint64_t most_connections = whole_groups(most_paths / paths_per_connection);
    if (!request.is_training) {
        const std::uint64_t paths = std::min(most_paths, whole_groups(request.frame_paths));
        return divide(paths, std::min(paths, most_connections), 0);
    }

    // Fewer paths with their records fill the memory that the picture's will use.
    const std::uint64_t fitting = most_paths * path_bytes / (path_bytes + sizeof(gpu::PathRecord));
    const std::uint64_t paths = whole_groups(fitting / GROUP_SIZE * GROUP_SIZE);
    PoolSize size = divide(paths, whole_groups(paths / paths_per_connection), sizeof(gpu::PathRecord));
    size.bytes = std::max(size.bytes, divide(most_paths, most_connections, 0).bytes);
    return size;
}

} // namespace angara::engine
