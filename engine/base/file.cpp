#include "base/file.h"

#include <cerrno>
#include <optional>
#include <random>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/file_pieces.h"
#include "base/file_probe.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_read(const fs::path& path, int code) {
    fail(ErrorKind::input, "cannot read {}: {}", path.string(), std::generic_category().message(code));
}

[[noreturn]] void fail_to_write(const fs::path& path, int code) {
    std::error_code ignored;
    if (code == ENOENT && path.has_parent_path() && !fs::exists(path.parent_path(), ignored)) {
        fail(ErrorKind::output, "cannot write {}: the folder {} does not exist", path.string(),
             path.parent_path().string());
    }
    fail(ErrorKind::output, "cannot write {}: {}", path.string(), std::generic_category().message(code));
}

void write_all(const Descriptor& file, std::string_view bytes, const fs::path& path) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(file.get(), bytes.data(), bytes.size());
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) fail_to_write(path, errno);
        bytes.remove_prefix(static_cast<std::size_t>(written));
    }
}

/// A hidden file beside `target`, which is removed unless it takes the target's place.
class TemporaryFile {
public:
    /// Without `permissions`, the umask decides.
    TemporaryFile(const fs::path& target, std::optional<fs::perms> permissions) : target_(target) {
        // The name is shortened so that it stays within the 255 bytes that file systems allow.
        const std::string name = target.filename().string().substr(0, 200);
        path_ = target.parent_path() / fmt::format(".{}.{:08x}.tmp", name, std::random_device{}());
        const mode_t mode = permissions ? static_cast<mode_t>(*permissions) : 0666;
        file_ = Descriptor{::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)};
        if (!file_) fail_to_write(target, errno);
        // Some file systems have no permissions to set, which is no reason to fail.
        if (permissions) ::fchmod(file_.get(), mode);
    }
    ~TemporaryFile() {
        if (!path_.empty()) ::unlink(path_.c_str());
    }
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;

    void append(std::string_view bytes) const { write_all(file_, bytes, target_); }

    void replace_target() {
        // A network file system reports a full disk only here, and a crash must not leave an empty file in place.
        if (::fdatasync(file_.get()) != 0 && errno != EINVAL) fail_to_write(target_, errno);
        if (::rename(path_.c_str(), target_.c_str()) != 0) fail_to_write(target_, errno);
        path_.clear();
    }

private:
    fs::path target_, path_;
    Descriptor file_;
};

/// Where a user's output goes.
struct Destination {
    /// With links followed, so that a link stays one.
    fs::path path;
    /// Of the file that is replaced.
    std::optional<fs::perms> permissions;
    /// A pipe or a device such as /dev/null, which must be written to and not replaced.
    bool is_stream = false;
};

Destination destination_of(const fs::path& path) {
    if (path.empty()) fail(ErrorKind::output, "cannot write a file without a name");
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    const bool exists = status.type() != fs::file_type::not_found;
    if (exists && error) fail_to_write(path, error.value());
    const fs::path target = fs::is_symlink(path, error) ? resolved_path(path) : path;
    if (!exists) return {target};
    if (fs::is_directory(status)) fail(ErrorKind::output, "cannot write {}: it is a folder", path.string());
    if (::faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) != 0) fail_to_write(path, errno);
    if (!fs::is_regular_file(status)) return {.path = path, .is_stream = true};
    return {target, status.permissions() & fs::perms::all};
}

} // namespace

std::string read_file(const fs::path& path) {
    // Without O_NONBLOCK, opening a pipe would wait for a writer instead of being refused.
    const Descriptor file{::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (!file) fail_to_read(path, errno);
    return read_file(file, path);
}

std::string read_file(const Descriptor& file, const fs::path& path) {
    struct stat status {};
    if (::fstat(file.get(), &status) != 0) fail_to_read(path, errno);
    if (S_ISDIR(status.st_mode)) fail(ErrorKind::input, "cannot read {}: it is a folder", path.string());
    if (!S_ISREG(status.st_mode)) fail(ErrorKind::input, "cannot read {}: it is not a regular file", path.string());

    // The size is only a guess: files of /proc and /sys misstate it.
    std::string bytes(static_cast<std::size_t>(status.st_size) + 1, '\0');
    std::size_t filled = 0;
    while (true) {
        if (filled == bytes.size()) bytes.resize(2 * filled + 4096);
        const ssize_t count = ::read(file.get(), bytes.data() + filled, bytes.size() - filled);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) fail_to_read(path, errno);
        if (count > 0) filled += static_cast<std::size_t>(count);
    }
    bytes.resize(filled);
    return bytes;
}

void write_file_atomically(const fs::path& path, std::string_view bytes) {
    write_file_in_pieces(path, [&](const PieceWriter& write) { write(bytes); });
}

void write_file_in_pieces(const fs::path& path, const std::function<void(const PieceWriter&)>& produce) {
    const Destination destination = destination_of(path);
    if (!destination.is_stream) {
        TemporaryFile file{destination.path, destination.permissions};
        produce([&](std::string_view piece) { file.append(piece); });
        file.replace_target();
        return;
    }
    const Descriptor stream{::open(path.c_str(), O_WRONLY | O_CLOEXEC)};
    if (!stream) fail_to_write(path, errno);
    produce([&](std::string_view piece) { write_all(stream, piece, path); });
}

void replace_file(const fs::path& path, std::string_view bytes, fs::perms permissions) {
    TemporaryFile file{path, permissions};
    file.append(bytes);
    file.replace_target();
}

void check_writable(const fs::path& path) {
    const Destination destination = destination_of(path);
    if (destination.is_stream) return;
    const TemporaryFile probe{destination.path, destination.permissions};
}

} // namespace angara::engine
