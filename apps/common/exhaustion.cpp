#include "common/exhaustion.h"

#include <csignal>
#include <exception>
#include <string_view>

#include <sys/mman.h>
#include <unistd.h>

#include "angara/error.h"

namespace angara::cli {
namespace {

/// What glibc maps to give a new thread a heap.
constexpr std::size_t least_free_bytes = std::size_t{128} << 20;

struct sigaction earlier_on_abort, earlier_on_fault;
std::terminate_handler earlier_on_terminate;

void exit_if_out_of_memory() {
    constexpr int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    if (::mmap(nullptr, least_free_bytes, PROT_READ | PROT_WRITE, flags, -1, 0) != MAP_FAILED) return;
    constexpr std::string_view message = "error: out of memory; raise the process's limit, or try a smaller scene\n";
    [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, message.data(), message.size());
    ::_exit(static_cast<int>(ErrorKind::device));
}

/// The abort that follows may not reach `on_crash`, since LLVM puts a handler of its own first.
void on_terminate() {
    exit_if_out_of_memory();
    earlier_on_terminate();
}

void on_crash(int number) {
    exit_if_out_of_memory();
    ::sigaction(number, number == SIGABRT ? &earlier_on_abort : &earlier_on_fault, nullptr);
    ::raise(number);
}

} // namespace

void report_exhaustion_on_crash() {
    earlier_on_terminate = std::set_terminate(on_terminate);
    struct sigaction action {};
    action.sa_handler = on_crash;
    ::sigaction(SIGABRT, &action, &earlier_on_abort);
    ::sigaction(SIGSEGV, &action, &earlier_on_fault);
}

} // namespace angara::cli
