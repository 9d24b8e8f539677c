#include "import/json_text.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <vector>

#include <nlohmann/json.hpp>

#include "base/error.h"

namespace angara::engine {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

// The parser's own lexer: nlohmann's public interface does not say where in the text a token lies.
using Input = nlohmann::detail::iterator_input_adapter<const char*>;
using Lexer = nlohmann::detail::lexer<nlohmann::json, Input>;
using Token = Lexer::token_type;

/// It skips comments.
Lexer lexer_for(std::string_view text) { return Lexer{Input{text.data(), text.data() + text.size()}, true}; }

/// The offset just past the last token.
std::size_t token_end(const Lexer& lexer) { return lexer.get_position().chars_read_total; }

bool opens(Token token) { return token == Token::begin_object || token == Token::begin_array; }
bool closes(Token token) { return token == Token::end_object || token == Token::end_array; }
bool is_last(Token token) { return token == Token::end_of_input || token == Token::parse_error; }

bool starts_escape(std::string_view after) {
    if (!after.starts_with('u')) return after.substr(0, 1).find_first_of("\"\\/bfnrt") == 0;
    const auto is_hex = [](unsigned char letter) { return std::isxdigit(letter) != 0; };
    return after.size() > 4 && std::all_of(after.begin() + 1, after.begin() + 5, is_hex);
}

/// Replaces the backslashes that start no escape, as in a Windows path.
std::string replace_stray_backslashes(std::string_view text, std::string_view replacement) {
    std::string out;
    for (std::size_t at = 0; (at = text.find('\\')) != nowhere;) {
        const bool is_escape = starts_escape(text.substr(at + 1));
        out.append(text.substr(0, at)).append(is_escape ? text.substr(at, 2) : replacement);
        text.remove_prefix(at + (is_escape ? 2 : 1));
    }
    return std::move(out.append(text));
}

} // namespace

std::string relaxed_json(std::string_view text) {
    std::string out = replace_stray_backslashes(text, "\\\\");
    Lexer lexer = lexer_for(out);
    std::size_t comma = nowhere;
    for (Token token{}, previous{}; !is_last(token = lexer.scan()); previous = token) {
        if (closes(token) && comma != nowhere) out[comma] = ' ';
        comma = token == Token::value_separator && !opens(previous) ? token_end(lexer) - 1 : nowhere;
    }
    return out;
}

void refuse_repeated_keys(std::string_view text) {
    std::vector<std::set<std::string>> open_objects;
    Lexer lexer = lexer_for(text);
    std::string key;
    for (Token token{}; !is_last(token = lexer.scan());) {
        if (token == Token::begin_object) open_objects.emplace_back();
        if (token == Token::end_object) open_objects.pop_back();
        if (token == Token::value_string) key = lexer.get_string();
        if (token != Token::name_separator || open_objects.back().insert(key).second) continue;
        fail(ErrorKind::input, "line {}: an object has the key {} twice; remove one",
             lexer.get_position().lines_read + 1, nlohmann::json(key).dump());
    }
}

std::string with_member(std::string_view text, std::string_view key, std::string_view value) {
    const std::string line_end = text.find("\r\n") == nowhere ? "\n" : "\r\n";
    std::string lines;
    for (const char letter : value) lines += letter == '\n' ? line_end + "  " : std::string{letter};

    // Of the same length, so that its offsets hold for `text`.
    const std::string valid = replace_stray_backslashes(text, "_");
    Lexer lexer = lexer_for(valid);
    int depth = 0;
    bool is_key = false;
    std::size_t value_start = nowhere, previous_end = 0;
    Token previous{};
    for (Token token{}; !is_last(token = lexer.scan()); previous = token, previous_end = token_end(lexer)) {
        if (token == Token::value_string) is_key = lexer.get_string() == key;
        if (depth == 1 && token == Token::name_separator && is_key) value_start = token_end(lexer);
        if (depth == 1 && (token == Token::value_separator || closes(token)) && value_start != nowhere)
            return fmt::format("{} {}{}", text.substr(0, value_start), lines, text.substr(previous_end));
        if (opens(token)) ++depth;
        if (closes(token) && --depth == 0) break;
    }
    // A comment after the last member stays with it.
    const std::size_t brace = token_end(lexer) - 1;
    const std::string_view gap = text.substr(previous_end, brace - previous_end);
    return fmt::format("{}{}{}{}  \"{}\": {}{}{}", text.substr(0, previous_end),
                       previous == Token::value_separator || opens(previous) ? "" : ",", gap,
                       gap.ends_with('\n') ? "" : line_end, key, lines, line_end, text.substr(brace));
}

} // namespace angara::engine
