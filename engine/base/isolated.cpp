#include "base/isolated.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "base/descriptor.h"
#include "base/error.h"
#include "base/text.h"

namespace angara::engine {
namespace {

/// The other side has gone, or sends nonsense.
struct BrokenWire {};

/// What precedes the result.
struct Verdict {
    bool failed = false;
    std::string message;
};

void transfer(Wire& wire, Verdict& verdict) { wire(verdict.failed, verdict.message); }

[[noreturn]] void fail_to(std::string_view action) {
    fail(ErrorKind::device, "cannot {}: {}", action, std::generic_category().message(errno));
}

/// The private writable memory of this process, which is what RLIMIT_DATA counts. 0 without /proc.
std::uint64_t data_bytes() {
    std::array<char, 256> text{};
    const Descriptor file{::open("/proc/self/statm", O_RDONLY | O_CLOEXEC)};
    unsigned long long pages = 0;
    if (::read(file.get(), text.data(), text.size() - 1) > 0)
        std::sscanf(text.data(), "%*u %*u %*u %*u %*u %llu", &pages);
    return pages * ::sysconf(_SC_PAGESIZE);
}

void lower_limit(decltype(RLIMIT_CPU) resource, rlim_t value) {
    rlimit limit{};
    if (::getrlimit(resource, &limit) != 0 || limit.rlim_cur < value) return;
    limit.rlim_cur = value;
    ::setrlimit(resource, &limit);
}

void apply(const Allowance& allowance) {
    // The host program's handlers and masks must neither report the child's death nor prevent it.
    sigset_t fatal;
    sigemptyset(&fatal);
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGXCPU, SIGALRM}) {
        std::signal(number, SIG_DFL);
        sigaddset(&fatal, number);
    }
    ::sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, allowance.seconds);
    if (const std::uint64_t inherited = data_bytes()) lower_limit(RLIMIT_DATA, inherited + allowance.bytes);
    // A child that waits for a lock uses no processor time. The factor leaves room for a busy machine.
    ::alarm(20 * allowance.seconds);
}

/// Closes the parent's files, whose locks and pipes the child would keep alive, and silences the library's own
/// messages. Returns the pipe's new descriptor.
int keep_only(int pipe) {
    constexpr int kept = STDERR_FILENO + 1;
    ::dup2(pipe, kept);
    const int null = ::open("/dev/null", O_RDWR);
    for (int standard = 0; standard < kept; ++standard) ::dup2(null, standard);
    ::close_range(kept + 1, ~0U, 0);
    return kept;
}

Verdict attempt(const std::function<void()>& work, const Allowance& allowance) {
    try {
        work();
        return {};
    } catch (const std::bad_alloc&) {
        return {true, fmt::format("reading it ran out of memory, with {} allowed for a file of its size; it is "
                                  "probably damaged",
                                  format_bytes(allowance.bytes))};
    } catch (const std::exception& error) {
        return {true, error.what()};
    }
}

/// Owns a child process, and leaves no zombie.
class Child {
public:
    explicit Child(pid_t id) : id_(id) {}
    ~Child() { end(); }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    /// The signal that ended it, or 0. The pipe must be closed, so that the child does not wait to write.
    int end() {
        int status = 0;
        while (id_ > 0 && ::waitpid(id_, &status, 0) < 0 && errno == EINTR) {
        }
        id_ = 0;
        return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    }

private:
    pid_t id_;
};

[[noreturn]] void explain_death(int signal, const Allowance& allowance) {
    if (signal == SIGXCPU || signal == SIGALRM) {
        fail(ErrorKind::input,
             "reading it took more than the {} s allowed for a file of its size; it is probably damaged",
             allowance.seconds);
    }
    if (signal == SIGKILL) fail(ErrorKind::device, "its reader was killed, probably for lack of memory");
    fail(ErrorKind::input, "it is damaged in a way that stopped its reader; export it again");
}

} // namespace

std::size_t Wire::pass_count(std::size_t count, std::size_t element_size) {
    pass_bytes(&count, sizeof count);
    if (count > max_bytes_ / element_size) throw BrokenWire{};
    return count;
}

void Wire::pass_bytes(void* data, std::size_t size) {
    for (auto* next = static_cast<char*>(data); size > 0;) {
        const ssize_t count = end_ == End::sending ? ::write(descriptor_, next, size) : ::read(descriptor_, next, size);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) throw BrokenWire{};
        next += count;
        size -= count;
    }
}

void run_isolated(const Allowance& allowance, const std::function<void()>& work,
                  const std::function<void(Wire&)>& pass_result) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_to("open a pipe to its reader");
    Descriptor reading{ends[0]}, writing{ends[1]};
    constexpr int pipe_size = 1 << 20;
    ::fcntl(writing.get(), F_SETPIPE_SZ, pipe_size);

    const pid_t id = ::fork();
    if (id < 0) fail_to("start a process to read it");
    if (id == 0) {
        // The child never returns, and runs none of the parent's destructors.
        try {
            Wire wire{keep_only(writing.get()), Wire::End::sending, allowance.bytes};
            apply(allowance);
            Verdict verdict = attempt(work, allowance);
            wire(verdict);
            if (!verdict.failed) pass_result(wire);
        } catch (...) {
            ::_exit(1);
        }
        ::_exit(0);
    }

    writing = {};
    Child child{id};
    Verdict verdict;
    try {
        const Descriptor pipe = std::move(reading);
        Wire wire{pipe.get(), Wire::End::receiving, allowance.bytes};
        wire(verdict);
        if (!verdict.failed) pass_result(wire);
    } catch (const BrokenWire&) {
        explain_death(child.end(), allowance);
    }
    if (verdict.failed) throw Error(ErrorKind::input, verdict.message);
}

std::string path_to_copy_of(std::string_view bytes) {
    const int file = ::memfd_create("angara", 0);
    while (!bytes.empty()) {
        const ssize_t written = ::write(file, bytes.data(), bytes.size());
        if (written < 0) fail_to("copy it to a file in memory");
        bytes.remove_prefix(written);
    }
    return fmt::format("/proc/self/fd/{}", file);
}

} // namespace angara::engine
