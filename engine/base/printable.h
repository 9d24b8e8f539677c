#pragma once

#include <string>
#include <string_view>

namespace angara::engine {

/// Valid UTF-8 that a terminal only shows: each byte of a control character, of one that breaks the line or reorders
/// it, or of no character at all, becomes "\xNN". Doing it twice changes nothing more.
std::string printable(std::string_view text);

/// The same, with at most 1,000 bytes: a longer text loses its middle.
std::string printable_line(std::string_view text);

/// The same for each line, and for the whole at 8,000 bytes and 100 lines. All lines but the first are indented, so
/// that none can pass for a message of its own.
std::string printable_lines(std::string_view text);

} // namespace angara::engine
