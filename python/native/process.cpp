#include "process.h"

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include <unistd.h>

#include "angara/environment.h"
#include "angara/error.h"

namespace angara::python {
namespace {

/// How long the exit waits for threads that write no file.
constexpr std::chrono::milliseconds patience{250};

/// The process in which the first thread was started.
std::atomic<pid_t> home = 0;

bool is_fork() { return home != 0 && home != ::getpid(); }

struct Activity {
    std::mutex mutex;
    std::condition_variable news;
    std::size_t threads = 0, holds = 0;
    /// How to cancel each object that has threads of its own.
    std::map<void*, std::function<void()>> objects;
    std::atomic<bool> is_exiting = false;

    template <typename Change>
    void change(const Change& apply) {
        const std::lock_guard lock{mutex};
        apply();
        news.notify_all();
    }
    bool is_idle() const { return threads == 0 && objects.empty(); }
};

/// Never destroyed, since threads may use it until the process ends.
Activity& activity = *new Activity;

/// Ctrl-C in a terminal also reaches the linker that a driver may be running, unless it inherits this.
class InterruptBlock {
public:
    InterruptBlock() {
        sigset_t interrupt{};
        ::sigemptyset(&interrupt);
        ::sigaddset(&interrupt, SIGINT);
        ::pthread_sigmask(SIG_BLOCK, &interrupt, &before_);
    }
    ~InterruptBlock() { ::pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
    InterruptBlock(const InterruptBlock&) = delete;
    InterruptBlock& operator=(const InterruptBlock&) = delete;

private:
    sigset_t before_{};
};

/// Static destructors would take a driver's compiler from under a thread that uses it, and in a fork they would wait
/// for threads that are not there. This runs before them.
void skip_destructors(int status, void* /*unused*/) {
    std::fflush(nullptr);
    ::_exit(status);
}

} // namespace

void refuse_after_fork() {
    if (!is_fork()) return;
    throw Error{ErrorKind::device,
                "this process is a fork of one that had already loaded or rendered with Angara, and threads and OpenCL "
                "drivers do not survive a fork; spawn it instead, as with multiprocessing.get_context(\"spawn\") or "
                "DataLoader(multiprocessing_context=\"spawn\"), or use Angara only after the fork"};
}

void start_thread(std::function<void()> work) {
    refuse_after_fork();
    if (home.exchange(::getpid()) == 0) prepare_environment();
    auto run = [job = std::move(work)]() mutable {
        std::exchange(job, {})();
        activity.change([] { --activity.threads; });
    };
    const InterruptBlock blocked;
    activity.change([] { ++activity.threads; });
    try {
        std::thread{std::move(run)}.detach();
    } catch (const std::system_error& error) {
        activity.change([] { --activity.threads; });
        throw Error{ErrorKind::device, std::string{"cannot start a thread: "} + error.what()};
    }
}

std::shared_ptr<void> own_threaded(void* object, std::function<void()> destroy, std::function<void()> cancel) {
    activity.change([&] { activity.objects[object] = std::move(cancel); });
    const auto release = [destroy = std::move(destroy)](void* released) mutable {
        if (is_fork()) return;
        const auto end = [released, destroy = std::exchange(destroy, {})] {
            activity.change([&] { activity.objects.erase(released); });
            destroy();
        };
        try {
            start_thread(end);
        } catch (const Error&) {
            end();
        }
    };
    return {object, release};
}

ExitGuard exit_guard() {
    const auto take_hold = [] {
        activity.change([] { ++activity.holds; });
        return ExitHold{&activity, [](void*) { activity.change([] { --activity.holds; }); }};
    };
    return {take_hold, [] { return activity.is_exiting.load(); }};
}

void prepare_exit() {
    if (!is_fork()) {
        std::unique_lock lock{activity.mutex};
        activity.is_exiting = true;
        for (const auto& [object, cancel] : activity.objects) cancel();
        if (activity.news.wait_for(lock, patience, [] { return activity.is_idle(); })) return;
        activity.news.wait(lock, [] { return activity.holds == 0; });
        // It stays locked, so that no further file is begun.
        lock.release();
    }
    ::on_exit(skip_destructors, nullptr);
}

} // namespace angara::python
