#pragma once

#include <shared_mutex>

#include "angara/exit_guard.h"
#include "common/console.h"

namespace angara::cli {

/// Makes SIGINT and SIGTERM end the process with status 128 + N, whatever it is doing. Call it before any other thread
/// starts: threads inherit the signal mask, which also keeps the signals from handlers that drivers install.
void exit_on_signals(Console& console);

/// The number of such a signal, once one has come; else 0.
int pending_signal();

/// Makes such a signal wait until the result is destroyed, so that it leaves no temporary file behind.
[[nodiscard]] std::shared_lock<std::shared_mutex> postpone_signals();

/// Both of these, for the library.
ExitGuard signal_guard();

} // namespace angara::cli
