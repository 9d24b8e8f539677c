#include "base/file_lock.h"

#include <cerrno>
#include <condition_variable>
#include <mutex>
#include <optional>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

namespace angara::engine {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds poll_interval{10};
constexpr std::chrono::milliseconds heartbeat_interval{200};
/// Bounds the wait on a file system whose inode numbers do not identify files.
constexpr int max_attempts = 1000;

/// When the file was last touched, or nothing once `path` names another file or none.
std::optional<std::chrono::nanoseconds> last_touched(const Descriptor& file, const std::filesystem::path& path) {
    struct stat opened {};
    struct stat named {};
    if (::fstat(file.get(), &opened) != 0 || ::lstat(path.c_str(), &named) != 0) return std::nullopt;
    if (opened.st_dev != named.st_dev || opened.st_ino != named.st_ino) return std::nullopt;
    return std::chrono::seconds{named.st_mtim.tv_sec} + std::chrono::nanoseconds{named.st_mtim.tv_nsec};
}

enum class Outcome { locked, replaced, stalled, unsupported };

Outcome wait_for(const Descriptor& file, const std::filesystem::path& path, FileLock::Patience patience,
                 const std::function<void()>& while_waiting) {
    // The file's time is only compared with itself, since the holder's machine has another clock.
    const Clock::time_point start = Clock::now();
    Clock::time_point last_sign = start;
    std::chrono::nanoseconds last_touch{};
    while (true) {
        const bool locked = ::flock(file.get(), LOCK_EX | LOCK_NB) == 0;
        if (!locked && errno != EWOULDBLOCK && errno != EINTR) return Outcome::unsupported;
        const std::optional<std::chrono::nanoseconds> touch = last_touched(file, path);
        if (!touch) return Outcome::replaced;
        if (locked) return Outcome::locked;

        const Clock::time_point now = Clock::now();
        if (std::exchange(last_touch, *touch) != *touch) last_sign = now;
        if (now - last_sign >= patience.silent || now - start >= patience.total) return Outcome::stalled;
        while_waiting();
        std::this_thread::sleep_for(poll_interval);
    }
}

void touch_until_stopped(const std::stop_token& stop, int descriptor) {
    std::mutex mutex;
    std::condition_variable_any stopped;
    std::unique_lock lock{mutex};
    while (!stopped.wait_for(lock, stop, heartbeat_interval, [&] { return stop.stop_requested(); })) {
        ::futimens(descriptor, nullptr);
    }
}

} // namespace

FileLock::FileLock(std::filesystem::path path, Patience patience, const std::function<void()>& while_waiting)
    : path_(std::move(path)) {
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
        Descriptor file{::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600)};
        if (!file) return;
        switch (wait_for(file, path_, patience, while_waiting)) {
        case Outcome::locked:
            file_ = std::move(file);
            heartbeat_ = std::jthread{touch_until_stopped, file_.get()};
            return;
        case Outcome::stalled:
            // The other waiters move on to the new file, so that only one of them takes the work over.
            gave_up_ = true;
            if (::unlink(path_.c_str()) != 0 && errno != ENOENT) return;
            break;
        case Outcome::replaced: break;
        case Outcome::unsupported: return;
        }
    }
}

FileLock::~FileLock() {
    if (file_ && last_touched(file_, path_)) ::unlink(path_.c_str());
}

} // namespace angara::engine
