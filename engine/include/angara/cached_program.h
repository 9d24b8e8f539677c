#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>

namespace angara {

/// A file in a cache of compiled kernels.
struct CachedProgram {
    std::filesystem::path file;
    /// Both are empty where the file is damaged.
    std::string program, device;
    std::uint64_t bytes = 0;
    std::chrono::system_clock::time_point last_used;
    bool in_system_cache = false;
};

} // namespace angara
