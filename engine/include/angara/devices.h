// More about the devices, and their cache of compiled kernels.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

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

struct CachedProgram {
    std::filesystem::path file;
    /// Both are empty where the file is damaged.
    std::string program, device;
    std::uint64_t bytes = 0;
    std::chrono::system_clock::time_point last_used;
    bool in_system_cache = false;
};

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
