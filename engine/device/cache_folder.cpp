#include "device/cache_folder.h"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "device/cache_file.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view prefix = "angara-";
constexpr std::size_t key_digits = 32;

std::string last_error() { return std::generic_category().message(errno); }

std::string file_name(const Digest& key, std::string_view extension) {
    return fmt::format("{}{}{}", prefix, key.hex(), extension);
}

/// Whether the cache made a file of this name, or a temporary one for it: ".NAME.XXXXXXXX.tmp".
bool is_own_name(std::string_view name) {
    constexpr std::size_t temporary_suffix = std::string_view{".XXXXXXXX.tmp"}.size();
    if (name.starts_with('.') && name.ends_with(".tmp") && name.size() > temporary_suffix) {
        name = name.substr(1, name.size() - 1 - temporary_suffix);
    }
    if (!name.starts_with(prefix)) return false;
    name.remove_prefix(prefix.size());
    if (name.find_first_not_of("0123456789abcdef") != key_digits) return false;
    name.remove_prefix(key_digits);
    return name == ".bin" || name == ".lock" || name == ".cl";
}

/// The cache's files of every kind, the least recently used first. Their contents are not read.
std::vector<CachedProgram> own_files(const fs::path& folder) {
    std::vector<CachedProgram> files;
    std::error_code error;
    for (fs::directory_iterator entry{folder, error}; entry != fs::directory_iterator{}; entry.increment(error)) {
        struct stat status {};
        if (!is_own_name(entry->path().filename().string())) continue;
        if (::lstat(entry->path().c_str(), &status) != 0 || S_ISDIR(status.st_mode)) continue;
        const auto time =
            std::chrono::seconds{status.st_mtim.tv_sec} + std::chrono::nanoseconds{status.st_mtim.tv_nsec};
        files.push_back({.file = entry->path(),
                         .bytes = static_cast<std::uint64_t>(status.st_size),
                         .last_used = std::chrono::system_clock::time_point{time}});
    }
    std::ranges::sort(files, {}, &CachedProgram::last_used);
    return files;
}

/// A binary is code that runs as this user, so only this user and root may be able to supply one.
void check_private(const struct stat& status, const fs::path& path) {
    if (status.st_uid != ::geteuid() && status.st_uid != 0) {
        fail(ErrorKind::input, "{} belongs to another user (to trust a folder, name it in ANGARA_SYSTEM_CACHE)",
             path.string());
    }
    if ((status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
        fail(ErrorKind::input, "other users can write {} (chmod go-w ends that)", path.string());
    }
}

void create_folders(const fs::path& path, mode_t mode) {
    fs::path partial;
    for (const fs::path& part : path) {
        partial /= part;
        std::error_code ignored;
        if (fs::exists(partial, ignored)) continue;
        if (::mkdir(partial.c_str(), mode) == 0) {
            ::chmod(partial.c_str(), mode); // Whatever the umask.
        } else if (errno != EEXIST) {
            fail(ErrorKind::output, "cannot create {}: {}", path.string(), last_error());
        }
    }
}

} // namespace

void CacheFolder::prepare() const {
    if (path_.empty()) fail(ErrorKind::output, "there is no home folder for it (set ANGARA_CACHE_DIR)");
    create_folders(path_, kind_ == Kind::published ? 0755 : 0700);
    struct stat status {};
    if (::stat(path_.c_str(), &status) != 0)
        fail(ErrorKind::output, "cannot open {}: {}", path_.string(), last_error());
    if (!S_ISDIR(status.st_mode)) fail(ErrorKind::output, "{} is not a folder", path_.string());
    check_private(status, path_);
}

fs::path CacheFolder::binary_path(const Digest& key) const { return path_ / file_name(key, ".bin"); }

fs::path CacheFolder::lock_path(const Digest& key) const { return path_ / file_name(key, ".lock"); }

std::optional<std::string> CacheFolder::load(const Digest& key) const {
    const fs::path path = binary_path(key);
    const Descriptor file{::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (!file && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
    // The open file is checked, not its path, which could name another file by now.
    struct stat status {};
    if (!file || ::fstat(file.get(), &status) != 0) {
        fail(ErrorKind::input, "cannot read {}: {}", path.string(), last_error());
    }
    if (kind_ != Kind::system) check_private(status, path);

    const std::string bytes = read_file(file, path);
    const std::optional<CacheFile> contents = decode_cache_file(bytes);
    if (!contents) fail(ErrorKind::input, "{} is damaged", path.string());
    if (contents->key != key.hex()) fail(ErrorKind::input, "{} is for another program or device", path.string());

    // The time of modification stands for that of use, which many file systems do not record.
    if (kind_ != Kind::system) ::futimens(file.get(), nullptr);
    return std::string{contents->binary};
}

void CacheFolder::store(const ProgramRequest& request, std::string_view binary, std::uint64_t size_limit) const {
    const std::string bytes = encode_cache_file({request.key.hex(), request.program, request.device, binary});
    if (bytes.size() > size_limit) {
        fail(ErrorKind::output, "the binary of {} is larger than the cache's limit of {}", request.program,
             format_bytes(size_limit));
    }
    const fs::path path = binary_path(request.key);
    replace_file(path, bytes, fs::perms{kind_ == Kind::published ? 0644U : 0600U});
    trim(size_limit, path);
}

fs::path CacheFolder::store_source(const Digest& key, std::string_view text) const {
    fs::path path = path_ / file_name(key, ".cl");
    replace_file(path, text, fs::perms::owner_read | fs::perms::owner_write);
    return path;
}

void CacheFolder::trim(std::uint64_t size_limit, const fs::path& newest) const {
    const std::vector<CachedProgram> files = own_files(path_);
    std::uint64_t total = 0;
    for (const CachedProgram& entry : files) total += entry.bytes;
    for (const CachedProgram& entry : files) {
        if (total <= size_limit) return;
        if (entry.file == newest || entry.file.extension() == ".lock") continue;
        if (::unlink(entry.file.c_str()) == 0 || errno == ENOENT) total -= entry.bytes;
    }
}

std::vector<CachedProgram> CacheFolder::list() const {
    std::vector<CachedProgram> entries = own_files(path_);
    std::erase_if(entries, [](const CachedProgram& entry) { return entry.file.extension() != ".bin"; });
    for (CachedProgram& entry : entries) {
        entry.in_system_cache = kind_ == Kind::system;
        std::string bytes;
        try {
            bytes = read_file(entry.file);
        } catch (const Error&) {
            continue; // It is listed as damaged.
        }
        if (const std::optional<CacheFile> contents = decode_cache_file(bytes)) {
            entry.program = contents->program;
            entry.device = contents->device;
        }
    }
    return entries;
}

ClearedCache CacheFolder::clear() const {
    ClearedCache cleared;
    for (const CachedProgram& entry : own_files(path_)) {
        if (::unlink(entry.file.c_str()) == 0) {
            ++cleared.files;
            cleared.bytes += entry.bytes;
        } else if (errno != ENOENT) {
            fail(ErrorKind::output, "cannot remove {}: {}", entry.file.string(), last_error());
        }
    }
    return cleared;
}

} // namespace angara::engine
