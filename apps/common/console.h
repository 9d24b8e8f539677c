#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <string_view>

#include "angara/log.h"

namespace angara::cli {

/// Writes a command's result to standard output. Throws an output error.
void print(std::string_view text);

/// Standard error: messages from any thread, with a progress bar beneath them where it is a terminal.
class Console {
public:
    Console();

    /// Call it before `log`.
    void set_level(LogLevel level) { level_ = level; }
    LogLevel level() const { return level_; }
    /// For the library's messages.
    LogCallback log();
    /// Gives `LoadOptions` or `RendererOptions` this log and its level.
    template <typename Options>
    void attach(Options& options) {
        options.log = log();
        options.log_level = level_;
    }
    /// For the program's own.
    void report(LogLevel level, std::string_view message);

    /// Draws the bar, or now and then writes a line. The work began `seconds` ago.
    void show_progress(double fraction, double seconds);
    void end_progress();

    /// Writes the message, unless it is empty, and ends the process at once. Nothing is destroyed: a slow device may
    /// still be compiling, which cannot be interrupted, and drivers take long to shut down.
    [[noreturn]] void exit(int status, std::string_view message = {});
    /// `exit` calls it with the status, after its message.
    void on_exit(std::function<void(int)> farewell);

private:
    void write_line(std::string_view line);
    void replace_bar(std::string bar);

    const bool is_terminal_;
    LogLevel level_ = LogLevel::notice;
    std::mutex mutex_;
    std::function<void(int)> farewell_;
    /// What the terminal's last line shows.
    std::string bar_;
    /// In seconds of sampling.
    double next_line_ = 2;
};

} // namespace angara::cli
