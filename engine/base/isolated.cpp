#include "base/isolated.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "base/child_process.h"
#include "base/error.h"
#include "base/text.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view greeting = "angara-reader " ANGARA_VERSION;

/// Of libangara, or of the program where this code is part of one.
fs::path own_folder() {
    Dl_info symbol{};
    void* map = nullptr;
    const bool is_known = ::dladdr1(&greeting, &symbol, &map, RTLD_DL_LINKMAP) != 0;
    const std::string_view library = is_known ? static_cast<const link_map*>(map)->l_name : "";
    std::error_code error;
    return (library.empty() ? fs::read_symlink("/proc/self/exe", error) : fs::canonical(library, error)).parent_path();
}

/// cmake/install.cmake fills them.
std::vector<fs::path> reader_folders() {
    if (const std::string named = environment("ANGARA_READER_DIR"); !named.empty()) return {named};
    const fs::path own = own_folder();
    if (own.empty()) return {};
    std::vector<fs::path> folders{own, own / "libangara1", own.parent_path() / "lib/angara"};
    // As from /usr/lib/x86_64-linux-gnu.
    if (own.parent_path().filename() == "lib") folders.push_back(own.parent_path() / "angara");
    return folders;
}

fs::path find_reader() {
    if (const std::optional<fs::path> program = find_reader_file("angara-reader")) return *program;
    fail(ErrorKind::input, "its format needs the program angara-reader, which is neither beside Angara nor in "
                           "../lib/angara; install Angara again, or name the reader's folder in ANGARA_READER_DIR");
}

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

/// A running reader, whose standard input is a socket. It ends when that closes, and leaves no zombie.
class ReaderPool::Process {
public:
    explicit Process(const fs::path& program) {
        std::array<int, 2> ends{-1, -1};
        const Descriptor null{::open("/dev/null", O_RDWR | O_CLOEXEC)};
        int code = null && ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? 0 : errno;
        socket_ = Descriptor{ends[0]};
        const Descriptor readers_end{ends[1]};
        // The libraries' own messages are dropped.
        if (code == 0) code = spawn(id_, {program.string()}, {readers_end.get(), null.get(), null.get()});
        if (code != 0)
            fail(ErrorKind::device, "cannot start {}: {}", program.string(), std::generic_category().message(code));
    }
    ~Process() { end(); }
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    int socket() const { return socket_.get(); }

    bool greets() const {
        std::string text;
        try {
            Wire{socket(), Wire::End::receiving, greeting.size()}(text);
        } catch (const Wire::Broken&) {
            return false;
        }
        return text == greeting;
    }

    /// False once it was killed, and in a fork of the process that started it.
    bool awaits_requests() const {
        pollfd events{socket(), POLLIN};
        return ::getpid() == parent_ && ::poll(&events, 1, 0) == 0;
    }

    /// Returns the signal that ended it, or 0.
    int end() {
        if (id_ == 0 || ::getpid() != parent_) return 0;
        // Unlike closing, this reaches the reader also while a fork of this process holds the socket.
        ::shutdown(socket(), SHUT_RDWR);
        int status = 0;
        while (::waitpid(id_, &status, 0) < 0 && errno == EINTR) {
        }
        id_ = 0;
        return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    }

private:
    Descriptor socket_;
    pid_t id_ = 0, parent_ = ::getpid();
};

std::string_view reader_greeting() { return greeting; }

std::optional<fs::path> find_reader_file(std::string_view name) {
    for (const fs::path& folder : reader_folders()) {
        std::error_code error;
        if (fs::is_regular_file(folder / name, error)) return folder / name;
    }
    return std::nullopt;
}

ReaderPool::ReaderPool(fs::path program) : program_(std::move(program)) {}
ReaderPool::~ReaderPool() = default;

std::unique_ptr<ReaderPool::Process> ReaderPool::take_process() {
    for (const std::lock_guard lock{mutex_}; !idle_.empty();) {
        std::unique_ptr<Process> process = std::move(idle_.back());
        idle_.pop_back();
        if (process->awaits_requests()) return process;
    }
    const fs::path program = program_.empty() ? find_reader() : program_;
    auto process = std::make_unique<Process>(program);
    if (!process->greets()) {
        fail(ErrorKind::input, "{} does not start, or belongs to another release; run it by itself to see why",
             program.string());
    }
    return process;
}

void ReaderPool::run(ReaderRequest request, std::string_view bytes, const std::function<void(Wire&)>& receive) {
    std::unique_ptr<Process> process = take_process();
    try {
        Wire out{process->socket(), Wire::End::sending};
        out(request);
        out.send_text(bytes);

        Wire in{process->socket(), Wire::End::receiving, request.allowance.bytes};
        bool failed = false;
        std::string message;
        in(failed, message);
        if (failed) throw Error(ErrorKind::input, message);
        receive(in);
    } catch (const Wire::Broken&) {
        explain_death(process->end(), request.allowance);
    }
    const std::lock_guard lock{mutex_};
    idle_.push_back(std::move(process));
}

} // namespace angara::engine
