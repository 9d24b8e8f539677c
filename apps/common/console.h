#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <string_view>

#include "angara/settings.h"
#include "base/log.h"

namespace angara::cli {

/// Writes a command's result to standard output. Throws an output error.
void print(std::string_view text);

/// Standard error: messages from any thread, with a progress bar beneath them where it is a terminal.
class Console {
public:
    Console();

    /// Call it before `log`.
    void set_level(LogLevel level) { level_ = level; }
    engine::Log log();

    /// Draws the bar, or now and then writes a line.
    void show_progress(const Progress& progress, const RenderSettings& settings);
    /// The same for a job of many frames. It began `seconds` ago.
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
