// For a front end's own messages, so that they read like the library's.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace angara {

/// Makes a text from a file, such as a name, safe for a terminal: each byte that could control it becomes "\xNN".
/// Beyond 1,000 bytes it loses its middle.
std::string safe_text(std::string_view text);

/// The same for an error's message. Its lines stay, and all but the first are indented. The log does this by itself.
std::string safe_lines(std::string_view text);

/// "512 bytes", "7.8 GiB".
std::string byte_count_text(std::uint64_t bytes);

} // namespace angara
