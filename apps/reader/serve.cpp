#include "reader/serve.h"

#include <csignal>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <thread>

#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/free_memory.h"
#include "base/text.h"

namespace angara::reader {
namespace {

using namespace engine;

/// The private writable memory of this process, which is what RLIMIT_DATA counts. 0 without /proc.
std::uint64_t data_bytes() {
    constexpr int data_column = 6;
    std::ifstream file{"/proc/self/statm"};
    std::uint64_t pages = 0;
    for (int column = 0; column < data_column; ++column) file >> pages;
    return pages * ::sysconf(_SC_PAGESIZE);
}

/// Lowers a resource's soft limit while it lives.
class Limit {
public:
    Limit(decltype(RLIMIT_CPU) resource, rlim_t value) : resource_(resource) {
        ::getrlimit(resource, &old_);
        const rlimit lowered{std::min(old_.rlim_cur, value), old_.rlim_max};
        ::setrlimit(resource, &lowered);
    }
    ~Limit() { ::setrlimit(resource_, &old_); }
    Limit(const Limit&) = delete;
    Limit& operator=(const Limit&) = delete;

private:
    decltype(RLIMIT_CPU) resource_;
    rlimit old_{};
};

Reply run_within(const Allowance& allowance, const Task& task, std::string_view bytes) {
    const std::uint64_t held = data_bytes(), used_seconds = (std::clock() + CLOCKS_PER_SEC - 1) / CLOCKS_PER_SEC;
    const Limit memory{RLIMIT_DATA, held > 0 ? held + allowance.bytes : RLIM_INFINITY};
    const Limit time{RLIMIT_CPU, used_seconds + allowance.seconds};
    // A task that waits for a lock uses no processor time. The factor leaves room for a busy machine.
    ::alarm(20 * allowance.seconds);
    Reply reply = task(bytes);
    ::alarm(0);
    return reply;
}

void answer_request(Task (*prepare)(const ReaderRequest&)) {
    ReaderRequest request;
    std::string bytes;
    Wire{STDIN_FILENO, Wire::End::receiving}(request, bytes);

    Reply reply;
    std::string message;
    try {
        reply = run_within(request.allowance, prepare(request), bytes);
    } catch (const std::bad_alloc&) {
        // Under a tighter limit than the allowance the file may be sound, so it must not be passed over as damaged.
        if (!has_free_memory(request.allowance.bytes)) std::raise(SIGKILL);
        message =
            fmt::format("reading it ran out of memory, with {} allowed for a file of its size; it is probably damaged",
                        format_bytes(request.allowance.bytes));
    } catch (const std::exception& error) {
        message = error.what();
    }
    bool failed = !reply;
    Wire out{STDIN_FILENO, Wire::End::sending};
    out(failed, message);
    if (reply) reply(out);
}

/// Also in the middle of a task, whose result nobody would read.
[[noreturn]] void exit_when_input_closes() {
    pollfd input{STDIN_FILENO, POLLRDHUP};
    while (::poll(&input, 1, -1) <= 0) {
    }
    ::_exit(0);
}

} // namespace

void serve(Task (*prepare)(const ReaderRequest&)) {
    if (struct stat input{}; ::fstat(STDIN_FILENO, &input) != 0 || !S_ISSOCK(input.st_mode)) {
        fmt::print(stderr, "{}: Angara starts this program to read files; it has no use by itself\n",
                   reader_greeting());
        ::_exit(static_cast<int>(ErrorKind::input));
    }
    // The host program's files would keep its locks and pipes alive, and signals that it ignores would not end a task.
    ::close_range(STDERR_FILENO + 1, ~0U, 0);
    for (const int number : {SIGXCPU, SIGALRM}) std::signal(number, SIG_DFL);
    const Limit no_core_files{RLIMIT_CORE, 0};
    std::thread{exit_when_input_closes}.detach();
    try {
        Wire{STDIN_FILENO, Wire::End::sending}.send_text(reader_greeting());
        while (true) answer_request(prepare);
    } catch (const Wire::Broken&) {
        // Without destructors, which take OpenImageIO's libraries a while.
        ::_exit(0);
    }
}

} // namespace angara::reader
