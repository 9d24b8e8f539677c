#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace angara::engine {

/// Without the white space and null characters at its ends.
std::string_view trimmed(std::string_view text);

/// The parts between separators, empty ones too.
std::vector<std::string_view> split(std::string_view text, char separator);

/// For people: "512 bytes", "7.8 GiB".
std::string format_bytes(std::uint64_t bytes);

} // namespace angara::engine
