#pragma once

#include <functional>
#include <memory>

#include "device/opencl.h"

namespace angara::engine {

bool is_pocl(const DeviceInfo& device);

/// Calls `enqueue`, which queues a launch, at a time when PoCL can take it.
///
/// PoCL 3.1 makes a new record of a kernel for a launch that is wider than all before it. If another queue is running
/// that kernel, it then releases the wrong record and aborts the process. So where queues share a kernel, such a launch
/// runs alone. That is rare, since widths soon stop growing, and a kernel that one queue uses never waits.
cl_int launch_on_pocl(const std::shared_ptr<cl::CommandQueue>& queue, const Kernel::State& kernel, std::size_t items,
                      std::size_t group_size, const std::function<cl_int()>& enqueue);

} // namespace angara::engine
