#include "common/signals.h"

#include <atomic>
#include <csignal>
#include <mutex>
#include <thread>

#include "common/exhaustion.h"

namespace angara::cli {
namespace {

/// A signal closes the gate first, or writers that overlap would keep it waiting for ever.
std::mutex gate;
std::shared_mutex postponement;
std::atomic<int> pending = 0;

} // namespace

void exit_on_signals(Console& console) {
    // A closed pipe and a limit on file size become errors of the write that meets them.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    report_exhaustion_on_crash();

    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    std::thread{[signals, &console] {
        int number = 0;
        sigwait(&signals, &number);
        pending = number;
        const std::lock_guard closed{gate};
        const std::lock_guard lock{postponement};
        console.exit(128 + number, number == SIGINT ? "Stopped by SIGINT" : "Stopped by SIGTERM");
    }}.detach();
}

int pending_signal() { return pending; }

std::shared_lock<std::shared_mutex> postpone_signals() {
    const std::lock_guard open{gate};
    return std::shared_lock{postponement};
}

ExitGuard signal_guard() {
    return {[] { return std::make_shared<std::shared_lock<std::shared_mutex>>(postpone_signals()); },
            [] { return pending_signal() != 0; }};
}

} // namespace angara::cli
