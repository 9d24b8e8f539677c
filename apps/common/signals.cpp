#include "common/signals.h"

#include <csignal>
#include <thread>

namespace angara::cli {
namespace {

std::mutex postponement;

} // namespace

void exit_on_signals(Console& console) {
    // A closed pipe and a limit on file size become errors of the write that meets them.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);

    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    std::thread{[signals, &console] {
        int number = 0;
        sigwait(&signals, &number);
        const std::lock_guard lock{postponement};
        console.exit(128 + number, number == SIGINT ? "Stopped by SIGINT" : "Stopped by SIGTERM");
    }}.detach();
}

std::unique_lock<std::mutex> postpone_signals() { return std::unique_lock{postponement}; }

} // namespace angara::cli
