#include "base/job_lock.h"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

namespace angara::engine {
namespace {

bool is_at(const Descriptor& file, const std::filesystem::path& path) {
    struct stat opened {};
    struct stat named {};
    return ::fstat(file.get(), &opened) == 0 && ::lstat(path.c_str(), &named) == 0 && opened.st_dev == named.st_dev &&
           opened.st_ino == named.st_ino;
}

} // namespace

std::unique_ptr<JobLock> JobLock::try_take(const std::filesystem::path& path, const Log& log) {
    // The last holder may remove the file between its opening and its locking here.
    constexpr int most_attempts = 100;
    for (int attempt = 0; attempt < most_attempts; ++attempt) {
        Descriptor file{::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666)};
        // Another user's job may have left it, or may hold it.
        if (!file && errno == EACCES) file = Descriptor{::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW)};
        if (!file || ::flock(file.get(), LOCK_EX | LOCK_NB) != 0) {
            if (errno == EWOULDBLOCK) return nullptr;
            log.warn("cannot lock {}: {}; a second job there would not be noticed", path.string(),
                     std::generic_category().message(errno));
        } else if (!is_at(file, path)) {
            continue;
        }
        return std::make_unique<JobLock>(path, std::move(file));
    }
    return nullptr;
}

JobLock::~JobLock() {
    if (file_ && is_at(file_, path_)) ::unlink(path_.c_str());
}

} // namespace angara::engine
