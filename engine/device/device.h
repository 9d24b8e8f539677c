#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "base/log.h"
#include "device/buffer.h"
#include "device/discovery.h"
#include "device/kernel.h"
#include "device/program_cache.h"
#include "device/program_source.h"
#include "device/queue.h"

namespace angara::engine {

/// One worker's use of a device: a context, a queue, and the programs and kernels made so far. For one thread at a
/// time. An OpenCL failure is thrown as a device error that names the device, the call and the code.
class Device {
public:
    /// `cache` must outlive the device. With `profile`, the device times every launch.
    Device(const DeviceInfo& info, ProgramCache& cache, Log log, bool profile);
    ~Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    const DeviceInfo& info() const;

    /// Uninitialised memory; 0 bytes is allowed. `purpose`, such as "the film", is for the error where it does not fit.
    Buffer allocate(std::size_t bytes, std::string_view purpose);
    /// Of the buffers that exist now.
    std::uint64_t allocated_bytes() const;

    /// Builds the programs that the device lacks, side by side.
    void build(std::span<const ProgramSource> sources);

    /// Builds and creates it on first need. The reference is valid as long as the device. Each call hashes the source,
    /// so keep the reference.
    Kernel& kernel(const ProgramSource& source, std::string_view name);

    Queue& queue();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace angara::engine
