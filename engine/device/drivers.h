#pragma once

#include <string>
#include <vector>

#include "device/opencl.h"

namespace angara::engine {

/// One driver's OpenCL platform.
struct Platform {
    cl_platform_id id = nullptr;
    /// Its calls then bypass the ICD loader, which would start every registered driver on the first of them.
    bool loaded_directly = false;

    std::string text(cl_platform_info name) const;
    std::vector<cl_device_id> devices() const;
};

/// Starts every driver that the ICD loader knows.
std::vector<Platform> registered_platforms();

/// Loads a driver as the ICD loader would, for good. Empty where that fails.
std::vector<Platform> load_driver(const std::string& library);

struct DriverStatus {
    /// Completes "the driver ...", as in "cannot be loaded (libx.so: no such file)". Empty for a sound driver.
    std::string fault;
    bool has_devices = false;
};

/// Loads and starts a driver, as `load_driver` does, to learn why it offers nothing.
DriverStatus probe_driver(const std::string& library);

/// The libraries that the ICD loader would load.
std::vector<std::string> registered_libraries();

/// The name of a variable with which the user tells the loader what to load, or nothing where none is set.
std::string loader_variable();

cl::Context create_context(const DeviceInfo& device);

} // namespace angara::engine
