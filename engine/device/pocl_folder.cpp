#include "device/pocl_folder.h"

#include <filesystem>

#include <sys/stat.h>
#include <unistd.h>

#include "base/environment.h"

namespace angara::engine {
namespace {

constexpr const char* variable = "POCL_CACHE_DIR";

/// Whether the folder can be written, or made.
bool is_usable(std::filesystem::path folder) {
    while (::access(folder.c_str(), F_OK) != 0 && folder.has_relative_path()) folder = folder.parent_path();
    std::error_code ignored;
    return std::filesystem::is_directory(folder, ignored) && ::access(folder.c_str(), W_OK | X_OK) == 0;
}

bool has_own_folder() {
    if (!environment(variable).empty()) return true;
    const std::string caches = environment("XDG_CACHE_HOME"), home = environment("HOME");
    return !(caches.empty() && home.empty()) &&
           is_usable((caches.empty() ? home + "/.cache" : caches) + "/pocl/kcache");
}

std::string substitute() {
    const std::string given = environment("TMPDIR");
    const bool is_writable = ::access(given.c_str(), W_OK | X_OK) == 0;
    return (is_writable ? given : "/tmp") + "/angara-pocl-" + std::to_string(::geteuid());
}

// At load time, when adding a variable races with no thread.
[[maybe_unused]] const int is_named = has_own_folder() ? 0 : ::setenv(variable, substitute().c_str(), 1);

} // namespace

void prepare_pocl_folder() {
    std::string folder = environment(variable);
    if (folder != substitute()) return;
    ::mkdir(folder.c_str(), S_IRWXU);
    // PoCL runs the code that it finds there, and anyone may have taken the name.
    struct stat status {};
    if (::lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == ::geteuid() &&
        (status.st_mode & (S_IRWXG | S_IRWXO)) == 0)
        return;
    folder += "-XXXXXX";
    ::setenv(variable, ::mkdtemp(folder.data()) != nullptr ? folder.c_str() : "/dev/null/none", 1);
}

} // namespace angara::engine
