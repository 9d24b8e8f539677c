#include "device/pocl_environment.h"

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "angara/environment.h"
#include "base/descriptor.h"
#include "base/error.h"
#include "base/text.h"
#include "device/openmp_binding.h"

namespace angara::engine {
namespace {

constexpr const char* folder_variable = "POCL_CACHE_DIR";
/// Several times what the programs of a frame take, with the compiler's temporary files.
constexpr std::uint64_t least_bytes = 16 << 20, least_files = 256;

/// As PoCL chooses it. Empty where nothing names one.
std::string pocl_folder() {
    if (std::string given = environment(folder_variable); !given.empty()) return given;
    const std::string caches = environment("XDG_CACHE_HOME"), home = environment("HOME");
    if (caches.empty() && home.empty()) return {};
    return (caches.empty() ? home + "/.cache" : caches) + "/pocl/kcache";
}

std::filesystem::path nearest_existing(std::filesystem::path folder) {
    while (::access(folder.c_str(), F_OK) != 0 && folder.has_relative_path()) folder = folder.parent_path();
    return folder;
}

/// Whether the folder can be written, or made.
bool is_usable(const std::string& wanted) {
    const std::filesystem::path folder = nearest_existing(wanted);
    std::error_code ignored;
    return std::filesystem::is_directory(folder, ignored) && ::access(folder.c_str(), W_OK | X_OK) == 0;
}

/// Whether its disk has no room for what a render unpacks.
bool is_nearly_full(const std::string& folder) {
    struct statvfs disk {};
    if (::statvfs(nearest_existing(folder).c_str(), &disk) != 0) return false;
    // Some file systems count neither.
    return (disk.f_blocks > 0 && std::uint64_t{disk.f_bavail} * disk.f_frsize < least_bytes) ||
           (disk.f_files > 0 && disk.f_favail < least_files);
}

/// Only trying shows a quota.
bool is_over_quota(const std::string& folder) {
    std::string name = folder + "/angara-XXXXXX";
    const Descriptor file{::mkostemp(name.data(), O_CLOEXEC)};
    if (!file) return errno == EDQUOT;
    ::unlink(name.c_str());
    // A larger file would raise SIGXFSZ.
    rlimit largest{};
    ::getrlimit(RLIMIT_FSIZE, &largest);
    const auto size = static_cast<off_t>(std::min<rlim_t>(least_bytes / 8, largest.rlim_cur));
    return ::fallocate(file.get(), 0, 0, size) != 0 && errno == EDQUOT;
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

bool pocl_has_folder() { return !environment(folder_variable).empty() || is_usable(pocl_folder()); }

void require_pocl_space() {
    const std::string folder = pocl_folder();
    if (folder.empty() || !(is_nearly_full(folder) || is_over_quota(folder))) return;
    fail(ErrorKind::output, "PoCL cannot write kernels to {}: its disk is full; free {}, or set {} to another folder",
         folder, format_bytes(least_bytes), folder_variable);
}

} // namespace angara::engine

void angara::prepare_environment() {
    engine::undo_openmp_binding();
    // A PoCL binary holds code for any work-group size. Unless told not to, PoCL sets that aside and generates each
    // kernel again at its first launch, out of the program cache's sight.
    ::setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
    // PoCL sets this as it starts. Adding a variable moves the environment from under any thread that is reading it,
    // while replacing one does not.
    ::setenv("HWLOC_PLUGINS_PATH", "/dev/null", 0);
#ifdef __x86_64__
    // What Intel's CPU runtime makes of the path tracer for AVX-512 never ends.
    if (__builtin_cpu_supports("avx512f")) ::setenv("CL_CONFIG_CPU_TARGET_ARCH", "core-avx2", 0);
#endif
    if (!environment(engine::folder_variable).empty()) return;
    if (!engine::pocl_has_folder() || engine::is_nearly_full(engine::pocl_folder()))
        ::setenv(engine::folder_variable, engine::make_private_folder().c_str(), 1);
}
