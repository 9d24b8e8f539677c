#pragma once

#include <functional>
#include <string_view>

namespace angara {

/// From most to least important. The values from `notice` on are the command line's `--verbose` levels.
enum class LogLevel {
    warning = -1,
    notice = 0,  ///< What a waiting user should know, such as a compilation.
    stage = 1,   ///< The stages of a render and their times.
    detail = 2,  ///< Build flags, cache keys, hits and misses.
    kernels = 3, ///< Kernel times.
    launch = 4,  ///< Every launch.
};

/// Receives one whole message, which may have several lines and has no final newline. It is called from any of
/// Angara's threads, but never from two at once.
using LogCallback = std::function<void(LogLevel level, std::string_view message)>;

} // namespace angara
