#pragma once

#include "base/hash.h"
#include "device/opencl.h"
#include "device/program_cache.h"
#include "device/program_source.h"

namespace angara::engine {

/// All that the device's compiler is given besides the text.
std::string build_flags(const DeviceInfo& device, const ProgramSource& source);

/// Of all that decides a binary: the source, the flags, and the platform, device and driver, but not the device's
/// index.
Digest program_key(const DeviceInfo& device, const ProgramSource& source);

/// Null where the driver rejects the binary.
cl::Program from_binary(const Context& context, std::string_view binary, const std::string& flags);

/// Empty where the driver has none to give.
std::string binary_of(const cl::Program& program);

/// From the cache, or else the compiler. Several threads may build for one context.
cl::Program build_program(const Context& context, ProgramCache& cache, const ProgramSource& source);

} // namespace angara::engine
