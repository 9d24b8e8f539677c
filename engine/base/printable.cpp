#include "base/printable.h"

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/core.h>

#include "base/text.h"

namespace angara::engine {
namespace {

bool is_shown(char32_t code) {
    const auto within = [&](char32_t low, char32_t high) { return code >= low && code <= high; };
    const bool is_control = code < 0x20 || within(0x7F, 0x9F);
    const bool moves_text = within(0x2028, 0x202E) || within(0x2066, 0x2069);
    return !is_control && !moves_text && !within(0xD800, 0xDFFF) && code <= 0x10FFFF;
}

/// The bytes of the first character, or 0 where it must be escaped.
std::size_t shown_length(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length == 0) return is_shown(lead) ? 1 : 0;
    if (length == 1 || length > std::min<std::size_t>(text.size(), 4)) return 0;
    char32_t code = lead & (0x7FU >> length);
    for (const char next : text.substr(1, length - 1)) {
        if ((next & 0xC0) != 0x80) return 0;
        code = (code << 6) | (next & 0x3F);
    }
    constexpr std::array<char32_t, 3> least{0x80, 0x800, 0x10000};
    return code >= least.at(length - 2) && is_shown(code) ? length : 0;
}

} // namespace

std::string printable(std::string_view text) {
    std::string shown;
    shown.reserve(text.size());
    while (!text.empty()) {
        const std::size_t length = shown_length(text);
        if (length == 0) shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
        shown += text.substr(0, length);
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return shown;
}

std::string printable_lines(std::string_view text) {
    const std::vector<std::string_view> lines = split(text, '\n');
    std::string shown = printable(lines[0]);
    for (std::size_t i = 1; i < lines.size(); ++i)
        shown += (lines[i].empty() || lines[i][0] == ' ' ? "\n" : "\n  ") + printable(lines[i]);
    return shown;
}

} // namespace angara::engine
