#include "common/console.h"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include <sys/ioctl.h>
#include <unistd.h>

#include "angara/text.h"
#include "common/text.h"

namespace angara::cli {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

/// A closed standard error is no reason to lose a render.
void write_error(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

bool can_redraw() { return ::isatty(STDERR_FILENO) && environment("TERM") != "dumb"; }

int terminal_columns() {
    winsize size{};
    return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string format_duration(double seconds) {
    const auto whole = static_cast<long long>(std::ceil(std::min(seconds, 1e9)));
    if (whole < 60) return fmt::format("{} s", whole);
    if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
    return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string format_status(double fraction, double seconds) {
    std::string status = fmt::format("{}%", static_cast<int>(100 * fraction));
    if (fraction > 0) status += fmt::format(", {} left", format_duration(seconds * (1 - fraction) / fraction));
    return status;
}

/// Narrower than the terminal, since a line that wraps cannot be erased.
std::string format_bar(double fraction, const std::string& status, int columns) {
    constexpr int room_for_text = 38;
    const int width = std::min(columns - room_for_text, 40);
    if (width < 5) return status.substr(0, columns - 1);
    const int filled = static_cast<int>(fraction * width);
    return fmt::format("Rendering [{}{}] {}", std::string(filled, '#'), std::string(width - filled, '-'), status)
        .substr(0, columns - 1);
}

} // namespace

void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
    // A reader such as `head` has all that it wants.
    if (errno == EPIPE) return;
    throw Error(ErrorKind::output,
                fmt::format("cannot write to standard output: {}", std::generic_category().message(errno)));
}

Console::Console() : is_terminal_(can_redraw()) {}

LogCallback Console::log() {
    return [this](LogLevel level, std::string_view message) {
        const std::lock_guard lock{mutex_};
        write_line(fmt::format("{}{}", level == LogLevel::warning ? "warning: " : "", message));
    };
}

void Console::report(LogLevel level, std::string_view message) {
    if (level <= level_) log()(level, safe_lines(message));
}

void Console::show_progress(double fraction, double seconds) {
    if (level_ < LogLevel::notice) return;
    const std::string status = format_status(fraction, seconds);

    const std::lock_guard lock{mutex_};
    if (is_terminal_) {
        replace_bar(format_bar(fraction, status, terminal_columns()));
    } else if (seconds >= next_line_) {
        write_line("Rendering: " + status);
        next_line_ = seconds + std::clamp(seconds / 4, 5.0, 300.0);
    }
}

void Console::end_progress() {
    const std::lock_guard lock{mutex_};
    replace_bar({});
}

void Console::exit(int status, std::string_view message) {
    // It stays locked, so that no other thread has a later word.
    mutex_.lock();
    replace_bar({});
    write_error(safe_lines(message));
    if (!message.empty()) write_error("\n");
    std::fflush(nullptr);
    if (const auto farewell = farewell_) {
        // It may wait for threads that still write.
        mutex_.unlock();
        farewell(status);
    }
    std::_Exit(status);
}

void Console::on_exit(std::function<void(int)> farewell) {
    const std::lock_guard lock{mutex_};
    farewell_ = std::move(farewell);
}

void Console::write_line(std::string_view line) {
    // One write, so that the lines of processes that share a log stay whole.
    write_error(fmt::format("{}{}\n{}", bar_.empty() ? "" : erase_line, line, bar_));
}

void Console::replace_bar(std::string bar) {
    if (bar == bar_) return;
    bar_ = std::move(bar);
    write_error(std::string{erase_line} + bar_);
}

} // namespace angara::cli
