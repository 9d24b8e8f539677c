#pragma once

#include <stdexcept>
#include <string>

namespace angara {

/// Why a call failed. The values are the command line's exit statuses.
enum class ErrorKind {
    internal = 1, ///< A bug in Angara.
    input = 2,    ///< Bad arguments or a bad file.
    device = 3,   ///< No usable device, or out of memory.
    output = 4,   ///< A file cannot be written.
};

/// What Angara throws. The message says what went wrong, where, and what to try.
class Error : public std::runtime_error {
public:
    Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
    ErrorKind kind() const noexcept { return kind_; }

private:
    ErrorKind kind_;
};

} // namespace angara
