#include "device/pocl_environment.h"

#include <filesystem>

#include <sys/stat.h>
#include <unistd.h>

#include "angara/environment.h"
#include "base/environment.h"

namespace angara::engine {
namespace {

constexpr const char* folder_variable = "POCL_CACHE_DIR";

/// Whether the folder can be written, or made.
bool is_usable(std::filesystem::path folder) {
    while (::access(folder.c_str(), F_OK) != 0 && folder.has_relative_path()) folder = folder.parent_path();
    std::error_code ignored;
    return std::filesystem::is_directory(folder, ignored) && ::access(folder.c_str(), W_OK | X_OK) == 0;
}

/// A folder among the temporary files that only this user can enter. Where none can be made, a path that cannot exist.
std::string make_private_folder() {
    const std::string given = environment("TMPDIR");
    const bool is_writable = ::access(given.c_str(), W_OK | X_OK) == 0;
    std::string folder = (is_writable ? given : "/tmp") + "/angara-pocl-" + std::to_string(::geteuid());
    ::mkdir(folder.c_str(), S_IRWXU);
    // PoCL runs the code that it finds there, and anyone may have taken the name.
    struct stat status {};
    if (::lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == ::geteuid() &&
        (status.st_mode & (S_IRWXG | S_IRWXO)) == 0)
        return folder;
    folder += "-XXXXXX";
    return ::mkdtemp(folder.data()) != nullptr ? folder : "/dev/null/none";
}

} // namespace

bool pocl_has_folder() {
    if (!environment(folder_variable).empty()) return true;
    const std::string caches = environment("XDG_CACHE_HOME"), home = environment("HOME");
    return !(caches.empty() && home.empty()) &&
           is_usable((caches.empty() ? home + "/.cache" : caches) + "/pocl/kcache");
}

} // namespace angara::engine

void angara::prepare_environment() {
    // A PoCL binary holds code for any work-group size. Unless told not to, PoCL sets that aside and generates each
    // kernel again at its first launch, out of the program cache's sight.
    ::setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
    // PoCL sets this as it starts. Adding a variable moves the environment from under any thread that is reading it,
    // while replacing one does not.
    ::setenv("HWLOC_PLUGINS_PATH", "/dev/null", 0);
    if (!engine::pocl_has_folder()) ::setenv(engine::folder_variable, engine::make_private_folder().c_str(), 1);
}
