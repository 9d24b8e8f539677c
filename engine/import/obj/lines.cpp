#include "import/obj/lines.h"

#include <algorithm>
#include <string>

#include "base/error.h"

namespace angara::engine::obj {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

std::string_view trim(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

std::string_view take_word(std::string_view& text) {
    const std::string_view word{text.begin(), std::find_if(text.begin(), text.end(), is_blank)};
    text = trim(text.substr(word.size()));
    return word;
}

std::string_view take_line(std::string_view& text) {
    const std::string_view line{text.begin(),
                                std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; })};
    text.remove_prefix(line.size());
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
    return trim(line);
}

/// Names such as "Material #25" keep their sign.
std::string_view without_comment(std::string_view line) {
    if (line.starts_with('#')) return {};
    const bool only_numbers = line.starts_with('v') || line.starts_with('f');
    return trim(line.substr(0, line.find(only_numbers ? "#" : " # ")));
}

} // namespace

void for_each_line(std::string_view text, const std::function<void(std::string_view, std::string_view)>& visit) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    if (text.substr(0, 4).find('\0') != std::string_view::npos) {
        fail(ErrorKind::input, "it is binary or UTF-16; save it as UTF-8 text");
    }
    std::string continued;
    for (std::size_t number = 1; !text.empty(); ++number) {
        std::string_view line = without_comment(take_line(text));
        if (line.ends_with('\\')) {
            continued.append(line).back() = ' ';
            visit({}, {});
            continue;
        }
        if (!continued.empty()) line = trim(continued.append(line));
        try {
            const std::string_view key = take_word(line);
            visit(key, line);
        } catch (const Error& error) {
            fail(error.kind(), "line {}: {}", number, error.what());
        }
        continued.clear();
    }
}

std::vector<std::string_view> split_words(std::string_view text) {
    std::vector<std::string_view> words;
    text = trim(text);
    while (!text.empty()) words.push_back(take_word(text));
    return words;
}

} // namespace angara::engine::obj
