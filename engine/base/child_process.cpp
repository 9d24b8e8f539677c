#include "base/child_process.h"

#include <cerrno>
#include <csignal>
#include <system_error>

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_start(const fs::path& program, int code) {
    fail(ErrorKind::output, "cannot start {}: {}", program.string(), std::generic_category().message(code));
}

std::string contents_of(const Descriptor& file) {
    ::lseek(file.get(), 0, SEEK_SET);
    return read_file(file, "what another program wrote");
}

} // namespace

std::optional<fs::path> find_program(std::string_view name) {
    const std::string folders = environment("PATH");
    for (const std::string_view folder : split(folders, ':')) {
        const fs::path file = fs::path{folder} / name;
        std::error_code error;
        if (!folder.empty() && fs::is_regular_file(file, error) && ::access(file.c_str(), X_OK) == 0) return file;
    }
    return std::nullopt;
}

int spawn(pid_t& id, std::vector<std::string> line, const std::array<int, 3>& streams) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < 3; ++stream) posix_spawn_file_actions_adddup2(&actions, streams.at(stream), stream);

    // It would inherit the signals that this program blocks.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);

    std::vector<char*> words;
    words.reserve(line.size() + 1);
    for (std::string& word : line) words.push_back(word.data());
    words.push_back(nullptr);
    const int code = ::posix_spawn(&id, words.front(), &actions, &attributes, words.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

ChildProcess::ChildProcess(const fs::path& program, std::vector<std::string> arguments)
    : output_(::memfd_create("output", MFD_CLOEXEC)), messages_(::memfd_create("messages", MFD_CLOEXEC)) {
    std::array<int, 2> ends{};
    if (!output_ || !messages_ || ::pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start(program, errno);
    const Descriptor childs_end{ends[0]};
    input_ = Descriptor{ends[1]};
    arguments.insert(arguments.begin(), program.string());
    if (const int code = spawn(id_, std::move(arguments), {childs_end.get(), output_.get(), messages_.get()});
        code != 0)
        fail_to_start(program, code);
}

ChildProcess::~ChildProcess() {
    if (!status_) ::kill(id_, SIGKILL);
    finish();
}

bool ChildProcess::write(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(input_.get(), bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) bytes = bytes.subspan(static_cast<std::size_t>(written));
    }
    return true;
}

bool ChildProcess::finish() {
    input_ = {};
    if (!status_) {
        // It stays 0 where SIGCHLD is ignored, and no status can be had.
        int status = 0;
        while (::waitpid(id_, &status, 0) < 0 && errno == EINTR) {
        }
        status_ = status;
    }
    return status_ == 0;
}

std::string ChildProcess::output() const { return contents_of(output_); }
std::string ChildProcess::messages() const { return contents_of(messages_); }

std::string ChildProcess::ending() const {
    const int status = status_.value_or(0);
    if (WIFSIGNALED(status)) return fmt::format("was stopped by signal {}", WTERMSIG(status));
    return status == 0 ? "ended early" : fmt::format("ended with status {}", WEXITSTATUS(status));
}

} // namespace angara::engine
