#include "import/obj/lines.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace angara::engine::obj {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v'; }

std::string_view trim(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

std::string_view take_line(std::string_view& text) {
    std::string_view line{text.begin(),
                          std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; })};
    text.remove_prefix(line.size());
    // CR CR LF comes of writing CR LF in Windows' text mode.
    if (text.starts_with("\r\r\n")) text.remove_prefix(1);
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
    // Files that were joined keep their byte-order marks.
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    return trim(line);
}

/// Names such as "Material #25" keep their sign, and so does Windows' "1.#INF".
std::string_view without_comment(std::string_view line) {
    const std::size_t sign = line.find('#');
    if (sign == std::string_view::npos) return line;
    if (sign == 0) return {};
    const bool only_numbers = line.starts_with('v') || line.starts_with('f');
    return trim(line.substr(0, only_numbers && line[sign - 1] != '.' ? sign : line.find(" # ")));
}

} // namespace

void for_each_statement(std::string_view text, const std::function<void(const Statement&)>& visit) {
    // Some programs pad a file with zeros, or end it with DOS's Ctrl-Z.
    while (text.ends_with('\0') || text.ends_with('\x1A')) text.remove_suffix(1);
    if (text.find('\0') != std::string_view::npos) {
        fail(ErrorKind::input, "it is binary, or UTF-16 without a byte-order mark; save it as UTF-8 text");
    }
    std::string continued;
    for (std::size_t number = 1; !text.empty() || !continued.empty(); ++number) {
        std::string_view line = without_comment(take_line(text));
        if (line.ends_with('\\')) {
            continued.append(line).back() = ' ';
            continue;
        }
        if (!continued.empty()) line = trim(continued.append(line));
        try {
            const std::string_view key = take_word(line);
            if (!key.empty()) visit({lower_case(std::string{key}), line, number});
        } catch (const Error& error) {
            fail(error.kind(), "line {}: {}", number, error.what());
        }
        continued.clear();
    }
}

std::string_view take_word(std::string_view& text) {
    const std::string_view word{text.begin(), std::find_if(text.begin(), text.end(), is_blank)};
    text = trim(text.substr(word.size()));
    return word;
}

} // namespace angara::engine::obj
