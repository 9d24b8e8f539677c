#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "angara/cached_program.h"
#include "base/hash.h"
#include "base/log.h"

namespace angara::engine {

struct CacheOptions {
    /// Where empty: ANGARA_CACHE_DIR, else $XDG_CACHE_HOME/angara, else ~/.cache/angara.
    std::filesystem::path directory;
    /// Searched first, trusted whoever owns them, and never written. Those in ANGARA_SYSTEM_CACHE, with colons between
    /// them, are added.
    std::vector<std::filesystem::path> system_directories;
    /// Bytes. Beyond it, the binaries that were used least recently are dropped.
    std::uint64_t size_limit = std::uint64_t{1} << 30;
    /// How long to wait for another thread or process that compiles the same program, before compiling it too.
    std::chrono::milliseconds stall_timeout = std::chrono::minutes{5};
    /// The same for a process that gives no sign of life, as when it is suspended.
    std::chrono::milliseconds silence_timeout = std::chrono::seconds{10};
    /// Lets every user read what is created, so that `directory` can serve them as a system cache.
    bool readable_by_all = false;
};

/// A program for one device model, and the two ways to get it onto a device.
struct ProgramRequest {
    Digest key;
    /// For messages and `list_cache`.
    std::string program, device;
    /// Gives a binary to the driver. False where the driver rejects it.
    std::function<bool(std::string_view binary)> load;
    /// Builds from source and returns the binary, or nothing where the driver has none to give.
    std::function<std::string()> compile;
};

/// Program binaries in memory and on disk. Thread-safe, and shared by all workers.
class ProgramCache {
public:
    ProgramCache(CacheOptions options, Log log);
    ~ProgramCache();
    ProgramCache(const ProgramCache&) = delete;
    ProgramCache& operator=(const ProgramCache&) = delete;

    /// Returns after `request.load` has accepted a binary or `request.compile` has run. Of all threads and processes
    /// that ask for one key, one compiles and the rest wait for it. Throws what `compile` throws; trouble with the disk
    /// costs only a warning.
    void get(const ProgramRequest& request);

    /// Makes every `get` that waits for another's compilation, now or later, throw a device error. For shutting down.
    void stop_waiting();

    /// Keeps the source of a program that did not compile, for the user to read. Empty where it cannot be written.
    std::filesystem::path save_failed_source(const Digest& key, std::string_view text);

private:
    struct State;
    std::unique_ptr<State> state_;
};

struct ClearedCache {
    std::uint64_t files = 0, bytes = 0;
};

/// The folder that `options` stands for. Empty where neither they nor the environment name one and there is no home.
std::filesystem::path cache_directory(const CacheOptions& options);

/// The binaries of the cache and of the system caches, the most recently used first.
std::vector<CachedProgram> list_cache(const CacheOptions& options);

/// Removes the cache's own files and nothing else; system caches are left alone. Throws an output error where one
/// cannot be removed.
ClearedCache clear_cache(const CacheOptions& options);

} // namespace angara::engine
