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

/// Yields strings with their quotes, and each other character alone. Skips white space and comments.
class Tokens {
public:
    explicit Tokens(std::string_view text) : text_(text) {}

    /// Empty at the end.
    std::string_view next() {
        skip_blanks();
        start_ = end_;
        if (end_ == text_.size()) return {};
        if (text_[end_++] == '"') {
            while (end_ < text_.size() && text_[end_] != '"') end_ += text_[end_] == '\\' ? 2 : 1;
            end_ = std::min(end_ + 1, text_.size());
        }
        return text_.substr(start_, end_ - start_);
    }

    /// Where the last token lies.
    std::size_t start() const { return start_; }
    std::size_t end() const { return end_; }

private:
    void skip_blanks() {
        while (end_ < text_.size()) {
            const std::string_view rest = text_.substr(end_);
            if (rest[0] == ' ' || rest[0] == '\n' || rest[0] == '\r' || rest[0] == '\t') {
                ++end_;
            } else if (rest.starts_with("//")) {
                end_ += std::min(rest.find_first_of("\r\n"), rest.size());
            } else if (rest.starts_with("/*")) {
                end_ += std::min(rest.find("*/", 2), rest.size() - 2) + 2;
            } else {
                return;
            }
        }
    }

    std::string_view text_;
    std::size_t start_ = 0, end_ = 0;
};

bool opens(std::string_view token) { return token == "{" || token == "["; }
bool closes(std::string_view token) { return token == "}" || token == "]"; }

bool starts_escape(std::string_view after) {
    if (!after.starts_with('u')) return after.substr(0, 1).find_first_of("\"\\/bfnrt") == 0;
    const auto is_hex = [](unsigned char letter) { return std::isxdigit(letter) != 0; };
    return after.size() > 4 && std::all_of(after.begin() + 1, after.begin() + 5, is_hex);
}

void append_relaxed_string(std::string& out, std::string_view token) {
    for (std::size_t i = 0; i < token.size(); ++i) {
        out += token[i];
        if (token[i] == '\\') out += starts_escape(token.substr(i + 1)) ? token[++i] : '\\';
    }
}

std::string unquoted(std::string_view token) {
    if (token.find('\\') == nowhere) return std::string{token.substr(1, token.size() - 2)};
    return nlohmann::json::parse(relaxed_json(token)).get<std::string>();
}

} // namespace

void check_json_depth(std::string_view text) {
    constexpr std::ptrdiff_t max_depth = 200;
    std::ptrdiff_t depth = 0;
    Tokens tokens{text};
    for (std::string_view token; !(token = tokens.next()).empty();) {
        if (closes(token)) --depth;
        if (opens(token) && ++depth > max_depth)
            fail(ErrorKind::input, "the JSON is nested more than {} deep", max_depth);
    }
}

std::string relaxed_json(std::string_view text) {
    std::string out;
    out.reserve(text.size());
    Tokens tokens{text};
    std::size_t copied = 0, comma = nowhere;
    for (std::string_view token, previous; !(token = tokens.next()).empty(); previous = token) {
        out += text.substr(copied, tokens.start() - copied);
        copied = tokens.end();
        if (closes(token) && comma != nowhere) out[comma] = ' ';
        comma = token == "," && !opens(previous) ? out.size() : nowhere;
        if (token[0] == '"') {
            append_relaxed_string(out, token);
        } else {
            out += token;
        }
    }
    return out.append(text.substr(copied));
}

void refuse_repeated_keys(std::string_view text) {
    std::vector<std::set<std::string>> open_objects;
    Tokens tokens{text};
    for (std::string_view token, previous; !(token = tokens.next()).empty(); previous = token) {
        if (token == "{") open_objects.emplace_back();
        if (token == "}") open_objects.pop_back();
        if (token != ":" || open_objects.back().insert(unquoted(previous)).second) continue;
        fail(ErrorKind::input, "line {}: an object has the key {} twice; remove one",
             std::count(text.begin(), text.begin() + tokens.start(), '\n') + 1, previous);
    }
}

std::string with_member(std::string_view text, std::string_view key, std::string_view value) {
    const std::string_view line_end = text.find("\r\n") == nowhere ? "\n" : "\r\n";
    std::string lines;
    for (const char letter : value) lines += letter == '\n' ? line_end : std::string_view{&letter, 1};

    Tokens tokens{text};
    int depth = 0;
    std::size_t value_start = nowhere, previous_end = 0;
    std::string_view previous;
    for (std::string_view token; !(token = tokens.next()).empty(); previous = token, previous_end = tokens.end()) {
        if (depth == 1 && token == ":" && unquoted(previous) == key) value_start = tokens.end();
        if (depth == 1 && (token == "," || token == "}") && value_start != nowhere)
            return fmt::format("{} {}{}", text.substr(0, value_start), lines, text.substr(previous_end));
        if (opens(token)) ++depth;
        if (closes(token) && --depth == 0) break;
    }
    // A comment after the last member stays with it.
    const std::string_view gap = text.substr(previous_end, tokens.start() - previous_end);
    return fmt::format("{}{}{}{}  \"{}\": {}{}{}", text.substr(0, previous_end),
                       previous == "," || previous == "{" ? "" : ",", gap, gap.ends_with('\n') ? "" : line_end, key,
                       lines, line_end, text.substr(tokens.start()));
}

} // namespace angara::engine
