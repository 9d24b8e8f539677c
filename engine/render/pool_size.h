#pragma once

#include <cstdint>

namespace angara::engine {

struct DeviceInfo;
struct MemoryNeed;

struct PoolRequest {
    std::uint64_t most_bytes = 0;
    /// All that the frame has.
    std::uint64_t frame_paths = 0;
    /// Where it is not 0, it replaces the device's best size.
    std::uint32_t chosen_paths = 0;
    bool is_interactive = false, is_training = false;
};

/// How a device's pool is divided. No pixel depends on it.
struct PoolSize {
    /// Both are whole work-groups.
    std::uint32_t paths = 0, connections = 0;
    /// Where the records of training paths begin, and the size of it all.
    std::uint64_t records = 0, bytes = 0;
};

PoolSize choose_pool(const MemoryNeed& need, const DeviceInfo& device, const PoolRequest& request);

} // namespace angara::engine
