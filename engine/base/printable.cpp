#include "base/printable.h"

#include <algorithm>

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include "base/text.h"

namespace angara::engine {
namespace {

bool is_shown(char32_t code) {
    const auto within = [&](char32_t low, char32_t high) { return code >= low && code <= high; };
    const bool is_control = code < 0x20 || within(0x7F, 0x9F);
    const bool moves_text = within(0x2028, 0x202E) || within(0x2066, 0x2069);
    return !is_control && !moves_text;
}

/// The bytes of the first character, or 0 where it must be escaped.
std::size_t shown_length(std::string_view text) {
    const std::string_view head = text.substr(0, 4);
    auto end = head.begin();
    if (utf8::find_invalid(head.begin(), head.end()) == head.begin()) return 0;
    return is_shown(utf8::unchecked::next(end)) ? end - head.begin() : 0;
}

/// Keeps both ends, since a message names a place first and a remedy last. Cuts only between characters.
std::string shortened(std::string text, std::size_t longest) {
    constexpr std::string_view gap = " [...] ";
    if (text.size() <= longest) return text;
    const auto is_within_character = [&](std::size_t at) { return (text[at] & 0xc0) == 0x80; };
    std::size_t head = longest / 2, tail = text.size() - (longest - head - gap.size());
    while (is_within_character(head)) --head;
    while (is_within_character(tail)) ++tail;
    return text.replace(head, tail - head, gap);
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

std::string printable_line(std::string_view text) { return shortened(printable(text), 1000); }

std::string printable_lines(std::string_view text) {
    constexpr std::ptrdiff_t most_lines = 100;
    std::vector<std::string_view> lines = split(text, '\n');
    if (std::ssize(lines) > most_lines)
        *lines.erase(lines.begin() + most_lines / 2, lines.end() - most_lines / 2) = "[...]";
    std::string shown = printable_line(lines[0]);
    for (std::size_t i = 1; i < lines.size(); ++i)
        shown += '\n' + printable_line((lines[i].empty() || lines[i][0] == ' ' ? "" : "  ") + std::string{lines[i]});
    return shortened(std::move(shown), 8000);
}

} // namespace angara::engine
