#include "import/file_access.h"

#include <algorithm>
#include <cerrno>
#include <deque>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

bool starts_with(const fs::path& path, const fs::path& start) {
    return std::mismatch(start.begin(), start.end(), path.begin(), path.end()).first == start.end();
}

/// Follows no link beneath `root`, so that one planted since `path` was admitted leads nowhere.
Descriptor open_beneath(const fs::path& root, const fs::path& path, int flags) {
    Descriptor folder{::open(root.c_str(), O_PATH | O_CLOEXEC)};
    const fs::path relative = path.lexically_relative(root);
    for (const fs::path& name : relative.parent_path()) {
        if (folder) folder = Descriptor{::openat(folder.get(), name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC)};
    }
    return Descriptor{folder ? ::openat(folder.get(), path.filename().c_str(), flags | O_NOFOLLOW) : -1};
}

} // namespace

FileAccess::FileAccess(const fs::path& confine) {
    if (confine.empty()) return;
    std::error_code error;
    root_ = fs::canonical(confine, error);
    if (error || !fs::is_directory(root_, error))
        fail(ErrorKind::input, "cannot confine reading to {}: it is not a folder", confine.string());
    given_root_ = (fs::absolute(confine) / "").parent_path();
}

std::optional<fs::path> FileAccess::admit(const fs::path& path) const {
    // The system would stop at the null character, and open another file than the one that was checked.
    if (path.empty() || path.native().find('\0') != std::string::npos) return std::nullopt;
    if (root_.empty()) return path;

    std::deque<fs::path> ahead;
    const auto push = [&](const fs::path& way) {
        const bool is_given = starts_with(way, given_root_);
        const auto skipped = is_given ? std::distance(given_root_.begin(), given_root_.end()) : 0;
        ahead.insert(ahead.begin(), std::next(way.begin(), skipped), way.end());
        if (is_given) ahead.insert(ahead.begin(), root_.begin(), root_.end());
    };
    push(fs::absolute(path));

    int links_left = 40;
    fs::path here;
    while (!ahead.empty()) {
        const fs::path name = std::move(ahead.front());
        ahead.pop_front();
        if (name.empty() || name == ".") continue;
        here = name == ".." ? here.parent_path() : here / name;
        // The folders above the root are known to exist, and to be no links.
        if (starts_with(root_, here)) continue;
        if (!starts_with(here, root_)) return std::nullopt;

        std::error_code no_link;
        const fs::path target = fs::read_symlink(here, no_link);
        if (no_link) continue;
        if (--links_left < 0) return std::nullopt;
        here = here.parent_path();
        push(target);
    }
    return starts_with(here, root_) ? std::optional{here} : std::nullopt;
}

std::string FileAccess::read(const fs::path& path, std::uint64_t max_size) const {
    const auto refuse = [&](std::string_view reason) {
        fail(ErrorKind::input, "cannot read {}: {}", path.string(), reason);
    };
    const std::optional<fs::path> admitted = admit(path);
    if (!admitted) {
        refuse(root_.empty() ? "that is no file name"
                             : fmt::format("it leads outside {}, to which reading is confined", given_root_.string()));
    }
    // Merely opening a device can have effects.
    struct stat status {};
    if (::stat(admitted->c_str(), &status) != 0) refuse(std::generic_category().message(errno));
    if (!S_ISREG(status.st_mode)) refuse(S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file");
    if (const auto size = static_cast<std::uint64_t>(status.st_size); size > max_size)
        refuse(fmt::format("it has {}, and the limit is {}", format_bytes(size), format_bytes(max_size)));
    // Files of /proc claim to be empty, and some never end.
    if (status.st_size == 0) return {};

    constexpr int flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY;
    const Descriptor file =
        root_.empty() ? Descriptor{::open(path.c_str(), flags)} : open_beneath(root_, *admitted, flags);
    if (!file) refuse(std::generic_category().message(errno));
    return read_file(file, path);
}

} // namespace angara::engine
