#include "base/file_probe.h"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <fstream>
#include <system_error>

#include <fcntl.h>

#include "base/error.h"
#include "base/file.h"

namespace angara::engine {

namespace fs = std::filesystem;

fs::path resolved_path(const fs::path& path) {
    constexpr int most_links = 40;
    std::error_code error;
    fs::path place = fs::absolute(path, error);
    // `weakly_canonical` follows no link that leads nowhere, and none that comes after a missing folder.
    for (int links = 0; links < most_links; ++links) {
        fs::path next = fs::weakly_canonical(place, error);
        if (error) break;
        if (const fs::path target = fs::read_symlink(next, error); !error) next = next.parent_path() / target;
        if (std::exchange(place, next) == next) break;
    }
    return place;
}

bool is_stream(const fs::path& path) {
    std::error_code error;
    return fs::is_other(path, error);
}

std::string read_start(const fs::path& path, std::size_t size) {
    if (std::error_code error; !fs::is_regular_file(path, error)) return {};
    std::string bytes(size, '\0');
    std::ifstream file{path, std::ios::binary};
    bytes.resize(file.read(bytes.data(), std::ssize(bytes)).gcount());
    return bytes;
}

void check_creatable(const fs::path& path) {
    std::error_code error;
    if (fs::status(path, error).type() != fs::file_type::not_found) return check_writable(path);

    const auto refuse = [&](int code) {
        fail(ErrorKind::output, "cannot write {}: {}", path.string(), std::generic_category().message(code));
    };
    if (std::ranges::any_of(path, [](const fs::path& name) { return name.native().size() > NAME_MAX; }))
        refuse(ENAMETOOLONG);
    fs::path folder = fs::absolute(path, error).parent_path();
    while (folder.has_relative_path() && !fs::exists(folder, error)) folder = folder.parent_path();
    if (!fs::is_directory(folder, error)) refuse(ENOTDIR);
    if (::faccessat(AT_FDCWD, folder.c_str(), W_OK | X_OK, AT_EACCESS) != 0) refuse(errno);
}

void make_folder(const fs::path& folder) {
    std::error_code error;
    if (!folder.empty()) fs::create_directories(folder, error);
    if (error) fail(ErrorKind::output, "cannot make the folder {}: {}", folder.string(), error.message());
}

} // namespace angara::engine
