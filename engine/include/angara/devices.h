// More about the devices, and their cache of compiled kernels.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "angara/cached_program.h"
#include "angara/renderer.h"

namespace angara {

struct DeviceSurvey {
    /// As `list_devices` gives them.
    std::vector<DeviceDescription> devices;
    /// Why a GPU that the machine seems to have is missing, and what to do.
    std::vector<std::string> hints;
};

DeviceSurvey survey_devices();

/// The devices that a session with these options would use. Throws an input error for a malformed choice, and a device
/// error where there is no such device.
std::vector<DeviceDescription> chosen_devices(const RendererOptions& options);

/// A small scene whose mean follows from physics, and what a device made of it.
struct KnownAnswer {
    /// Such as "closed-cube".
    std::string name;
    /// The tolerance is absolute.
    double expected = 0, tolerance = 0, measured = 0;
    bool passed = false;
};

struct DeviceCheck {
    /// It rendered every scene, and each came out right.
    bool passed = false;
    std::vector<KnownAnswer> answers;
    /// Why it could not render the next scene. Empty where it rendered them all.
    std::string error;
};

/// Renders a few known answers on this device, whatever `options.devices` says, to show a driver that compiles or
/// computes wrongly. It takes a few seconds once the kernels are compiled. A device error is returned, not thrown.
DeviceCheck check_device(const DeviceDescription& device, RendererOptions options = {});

struct CacheContents {
    /// The folder that the options stand for. Empty where nothing names one and there is no home.
    std::filesystem::path directory;
    /// With those of the system caches; the most recently used first.
    std::vector<CachedProgram> programs;
};

CacheContents list_kernel_cache(const RendererOptions& options);

struct ClearedKernels {
    std::filesystem::path directory;
    std::uint64_t files = 0, bytes = 0;
};

/// Removes the cache's own files and nothing else; system caches are left alone. Throws an output error.
ClearedKernels clear_kernel_cache(const RendererOptions& options);

} // namespace angara
