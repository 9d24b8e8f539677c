// For a front end's own parsing and messages, so that they behave and read like the library's.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace angara {

/// Makes a text from a file, such as a name, safe for a terminal: each byte that could control it becomes "\xNN".
/// Beyond 1,000 bytes it loses its middle.
std::string safe_text(std::string_view text);

/// The same for an error's message. Its lines stay, and all but the first are indented. The log does this by itself.
std::string safe_lines(std::string_view text);

/// "512 bytes", "7.8 GiB".
std::string byte_count_text(std::uint64_t bytes);

/// Without the white space and null characters at its ends.
std::string_view trimmed(std::string_view text);

/// The parts between separators, empty ones too.
std::vector<std::string_view> split(std::string_view text, char separator);

/// For comparing file names. Changes ASCII letters only, whatever the locale.
std::string lower_case(std::string text);

/// An environment variable; empty where it is not set.
std::string environment(const char* name);

} // namespace angara
