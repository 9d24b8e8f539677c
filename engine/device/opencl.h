#pragma once

// For this folder's .cpp files alone: no other sees OpenCL.

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <atomic>
#include <string>
#include <string_view>

#include "base/hash.h"
#include "base/log.h"
#include "device/discovery.h"
#include "device/queue.h"

namespace angara::engine {

/// "device 0 (GeForce RTX 3070)".
std::string describe(const DeviceInfo& device);

/// "CL_OUT_OF_RESOURCES (-5)".
std::string describe_code(cl_int code);

/// Throws a device error unless `code` is CL_SUCCESS.
void check(cl_int code, std::string_view call, const DeviceInfo& device);

/// What all OpenCL objects of one `Device` belong to.
struct Context {
    DeviceInfo info;
    Log log;
    cl::Device device;
    cl::Context context;

    void check(cl_int code, std::string_view call) const { engine::check(code, call, info); }
};

struct Buffer::State {
    cl::Buffer memory;
    std::size_t size = 0;
    /// The device's count of bytes, which a buffer may outlive.
    std::shared_ptr<std::atomic<std::uint64_t>> allocated;
};

struct Kernel::State {
    const Context& context;
    cl::Kernel kernel;
    Digest program_key;
    std::string name;
    std::size_t argument_count = 0, max_group_size = 0;
};

std::unique_ptr<Queue> create_queue(const Context& context, bool profile);

} // namespace angara::engine
