#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "device/program_cache.h"

namespace angara::engine {

/// One folder of cached binaries. It keeps no state but the disk's. Failures are thrown as `Error`.
class CacheFolder {
public:
    enum class Kind {
        /// For its owner alone.
        personal,
        /// The same, but that every user may read it.
        published,
        /// Never written, and trusted whoever can write it.
        system,
    };

    CacheFolder(std::filesystem::path path, Kind kind) : path_(std::move(path)), kind_(kind) {}

    /// Creates the folder where it is missing, and throws where other users can write it.
    void prepare() const;

    std::filesystem::path binary_path(const Digest& key) const;
    std::filesystem::path lock_path(const Digest& key) const;

    /// Nothing where there is no file for the key; throws where there is one that must not be used. Counts as a use.
    std::optional<std::string> load(const Digest& key) const;

    /// Also drops the least recently used files until the rest fit in `size_limit`.
    void store(const ProgramRequest& request, std::string_view binary, std::uint64_t size_limit) const;

    std::filesystem::path store_source(const Digest& key, std::string_view text) const;

    std::vector<CachedProgram> list() const;
    ClearedCache clear() const;

private:
    void trim(std::uint64_t size_limit, const std::filesystem::path& newest) const;

    std::filesystem::path path_;
    Kind kind_;
};

} // namespace angara::engine
