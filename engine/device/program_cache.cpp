#include "device/program_cache.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <set>

#include "base/error.h"
#include "base/file_lock.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "device/cache_folder.h"
#include "device/key_lock.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

CacheFolder own_folder(const CacheOptions& options) {
    return {cache_directory(options),
            options.readable_by_all ? CacheFolder::Kind::published : CacheFolder::Kind::personal};
}

std::vector<CacheFolder> system_folders(const CacheOptions& options) {
    std::vector<fs::path> paths = options.system_directories;
    const std::string variable = environment("ANGARA_SYSTEM_CACHE");
    for (const std::string_view path : split(variable, ':')) paths.emplace_back(path);
    std::vector<CacheFolder> folders;
    for (const fs::path& path : paths) {
        if (!path.empty()) folders.emplace_back(path, CacheFolder::Kind::system);
    }
    return folders;
}

struct Binary {
    std::shared_ptr<const std::string> bytes;
    /// For messages.
    std::string origin;
};

/// One call of `get`.
struct Search {
    const ProgramRequest& request;
    /// The digests of the binaries that the driver would not take.
    std::set<Digest> rejected;
    bool announced_waiting = false;
};

} // namespace

struct ProgramCache::State {
    State(CacheOptions cache_options, Log cache_log)
        : options(std::move(cache_options)), log(std::move(cache_log)), folder(own_folder(options)),
          systems(system_folders(options)) {}

    std::optional<Binary> find(const Search& search) {
        if (auto binary = find_in_memory(search)) return binary;
        for (const CacheFolder& system : systems) {
            if (auto binary = find_in(system, search)) return binary;
        }
        if (!folder_is_usable()) return std::nullopt;
        return find_in(folder, search);
    }

    /// The binary, where whoever held the key's lock has made it; else nothing, after compiling.
    std::optional<Binary> wait_or_compile(Search& search) {
        const ProgramRequest& request = search.request;
        KeyLock among_threads{locks, request.key, options.stall_timeout, [&] { waiting_for("worker", search); }};
        if (auto binary = find_in_memory(search)) return binary;

        // A thread that stalled holds the file lock as well, so waiting for that would be to wait twice.
        std::optional<FileLock> among_processes;
        if (!among_threads.gave_up_on_holder() && folder_is_usable()) {
            among_processes.emplace(folder.lock_path(request.key),
                                    FileLock::Patience{options.silence_timeout, options.stall_timeout},
                                    [&] { waiting_for("process", search); });
        }
        among_threads.start_work();
        if (auto binary = find(search)) return binary;

        if (among_threads.gave_up_on_holder() || (among_processes && among_processes->gave_up_on_holder())) {
            log.warn("gave up waiting for a stalled compilation of {} for {}", request.program, request.device);
        }
        compile_and_store(request);
        return std::nullopt;
    }

    std::optional<Binary> find_in_memory(const Search& search) {
        const std::lock_guard lock{mutex};
        const auto found = memory.find(search.request.key);
        if (found == memory.end() || search.rejected.contains(digest(*found->second))) return std::nullopt;
        return Binary{found->second, "memory"};
    }

    std::optional<Binary> find_in(const CacheFolder& place, const Search& search) {
        const Digest& key = search.request.key;
        try {
            std::optional<std::string> bytes = place.load(key);
            if (!bytes || search.rejected.contains(digest(*bytes))) return std::nullopt;
            return Binary{std::make_shared<const std::string>(std::move(*bytes)), place.binary_path(key).string()};
        } catch (const Error& error) {
            warn_once(place.binary_path(key).string(), "ignoring a cached kernel", error);
            return std::nullopt;
        }
    }

    void compile_and_store(const ProgramRequest& request) {
        log.print(LogLevel::detail, "Cache miss for {} on {}", request.program, request.device);
        log.print(LogLevel::notice, "Compiling {} for {}", request.program, request.device);
        const Stopwatch stopwatch;
        const auto bytes = std::make_shared<const std::string>(request.compile());
        log.print(LogLevel::notice, "Compiled {} for {} in {:.1f} s", request.program, request.device,
                  stopwatch.seconds());
        if (bytes->empty()) return;

        remember(request.key, bytes);
        try {
            if (folder_is_usable()) folder.store(request, *bytes, options.size_limit);
        } catch (const Error& error) {
            warn_once("store", "compiled kernels will not be kept for the next run", error);
        }
    }

    void remember(const Digest& key, std::shared_ptr<const std::string> bytes) {
        const std::lock_guard lock{mutex};
        memory[key] = std::move(bytes);
    }

    void waiting_for(std::string_view holder, Search& search) const {
        const ProgramRequest& request = search.request;
        if (stopped) fail(ErrorKind::device, "stopped waiting for {} on {}", request.program, request.device);
        if (std::exchange(search.announced_waiting, true)) return;
        log.print(LogLevel::notice, "Waiting for another {} to compile {} for {}", holder, request.program,
                  request.device);
    }

    bool folder_is_usable() {
        try {
            folder.prepare();
            return true;
        } catch (const Error& error) {
            warn_once("folder", "not using the kernel cache", error);
            return false;
        }
    }

    void warn_once(const std::string& topic, std::string_view consequence, const Error& cause) {
        std::unique_lock lock{mutex};
        const bool is_new = warned.insert(topic).second;
        lock.unlock();
        if (is_new) log.warn("{}: {}", consequence, cause.what());
    }

    const CacheOptions options;
    const Log log;
    const CacheFolder folder;
    const std::vector<CacheFolder> systems;
    KeyLock::Table locks;
    std::atomic<bool> stopped = false;

    /// Guards what follows.
    std::mutex mutex;
    std::map<Digest, std::shared_ptr<const std::string>> memory;
    std::set<std::string> warned;
};

ProgramCache::ProgramCache(CacheOptions options, Log log)
    : state_(std::make_unique<State>(std::move(options), std::move(log))) {}

ProgramCache::~ProgramCache() = default;

void ProgramCache::get(const ProgramRequest& request) {
    Search search{request};
    while (true) {
        std::optional<Binary> binary = state_->find(search);
        if (!binary) binary = state_->wait_or_compile(search);
        if (!binary) return;

        // No lock is held here, so that all who waited load side by side.
        if (request.load(*binary->bytes)) {
            state_->remember(request.key, binary->bytes);
            state_->log.print(LogLevel::detail, "Cache hit for {} on {}: {}", request.program, request.device,
                              binary->origin);
            return;
        }
        state_->log.warn("ignoring a cached kernel: the driver of {} rejected {} from {}", request.device,
                         request.program, binary->origin);
        search.rejected.insert(digest(*binary->bytes));
    }
}

void ProgramCache::stop_waiting() { state_->stopped = true; }

fs::path ProgramCache::save_failed_source(const Digest& key, std::string_view text) {
    std::error_code ignored;
    std::vector<CacheFolder> places;
    if (state_->folder_is_usable()) places.push_back(state_->folder);
    places.emplace_back(fs::temp_directory_path(ignored), CacheFolder::Kind::personal);
    for (const CacheFolder& place : places) {
        try {
            return place.store_source(key, text);
        } catch (const Error& error) {
            state_->log.write(LogLevel::detail, error.what());
        }
    }
    return {};
}

fs::path cache_directory(const CacheOptions& options) {
    if (!options.directory.empty()) return options.directory;
    if (fs::path path = environment("ANGARA_CACHE_DIR"); !path.empty()) return path;
    // The XDG Base Directory Specification has a relative path ignored.
    if (const fs::path path = environment("XDG_CACHE_HOME"); path.is_absolute()) return path / "angara";
    if (const fs::path path = environment("HOME"); !path.empty()) return path / ".cache" / "angara";
    return {};
}

std::vector<CachedProgram> list_cache(const CacheOptions& options) {
    std::vector<CachedProgram> entries = own_folder(options).list();
    for (const CacheFolder& folder : system_folders(options)) {
        const std::vector<CachedProgram> more = folder.list();
        entries.insert(entries.end(), more.begin(), more.end());
    }
    std::ranges::stable_sort(entries, std::greater{}, &CachedProgram::last_used);
    return entries;
}

ClearedCache clear_cache(const CacheOptions& options) { return own_folder(options).clear(); }

} // namespace angara::engine
