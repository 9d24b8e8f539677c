#pragma once

#include "commands.h"

namespace angara::cli {

struct Invocation {
    Command command;
    LogLevel log_level = LogLevel::notice;
};

/// Throws an input error that names the option and what it takes.
Invocation parse_arguments(int argc, const char* const* argv);

} // namespace angara::cli
