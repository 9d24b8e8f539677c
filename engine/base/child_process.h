#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <sys/types.h>

#include "base/descriptor.h"

namespace angara::engine {

/// The first executable file of this name on the PATH.
std::optional<std::filesystem::path> find_program(std::string_view name);

/// Starts the program that `line` begins with, without a shell and in a process group of its own. `streams` become its
/// standard input, output and error. Returns an error number, or 0.
int spawn(pid_t& id, std::vector<std::string> line, const std::array<int, 3>& streams);

/// Another program, started without a shell. It reads from a pipe, and what it writes stays in memory. A terminal's
/// signals do not reach it: if this process ends, it finds its input closed. The caller ignores SIGPIPE.
class ChildProcess {
public:
    /// The name by which the child opens a file for its result, in which it can seek.
    static constexpr const char* output_path = "/proc/self/fd/1";

    /// Throws an output error.
    ChildProcess(const std::filesystem::path& program, std::vector<std::string> arguments);
    /// Kills a child that has not finished.
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    /// Returns false where the child no longer reads.
    bool write(std::span<const std::byte> bytes);
    /// Closes its input and waits for it. Returns whether it succeeded. It may be called again.
    bool finish();

    /// After `finish`: its standard output, its standard error, and words such as "ended with status 1".
    std::string output() const;
    std::string messages() const;
    std::string ending() const;

private:
    Descriptor input_, output_, messages_;
    pid_t id_ = 0;
    /// As `waitpid` gives it.
    std::optional<int> status_;
};

} // namespace angara::engine
