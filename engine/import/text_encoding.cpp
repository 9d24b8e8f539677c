#include "import/text_encoding.h"

#include <charconv>
#include <cstdint>
#include <limits>

#include <iconv.h>
#include <utf8cpp/utf8.h>

#include "base/error.h"

namespace angara::engine {
namespace {

/// Nothing where `text` is not valid in that encoding.
std::optional<std::string> to_utf8(std::string_view text, const char* encoding) {
    iconv_t converter = ::iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
    std::string result(3 * text.size(), '\0');
    char *in = const_cast<char*>(text.data()), *out = result.data();
    std::size_t in_left = text.size(), out_left = result.size();
    ::iconv(converter, &in, &in_left, &out, &out_left);
    ::iconv_close(converter);
    if (in_left > 0) return std::nullopt;
    result.resize(result.size() - out_left);
    return result;
}

} // namespace

std::string decode_text(std::string bytes) {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        auto text = to_utf8(bytes, "UTF-16");
        if (!text) fail(ErrorKind::input, "it starts as UTF-16 text but does not go on so; save it as UTF-8");
        return std::move(*text);
    }
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
    return bytes;
}

std::string utf8_name(std::string_view name) {
    if (utf8::is_valid(name.begin(), name.end())) return std::string{name};
    const bool is_windows_1252 = name.find_first_of("\x81\x8D\x8F\x90\x9D") == std::string_view::npos;
    return to_utf8(name, is_windows_1252 ? "WINDOWS-1252" : "ISO-8859-1").value_or(std::string{name});
}

std::string percent_decoded(std::string_view uri) {
    std::string text;
    while (!uri.empty()) {
        unsigned char byte = 0;
        const bool is_escape = uri[0] == '%' && uri.size() >= 3 &&
                               std::from_chars(uri.data() + 1, uri.data() + 3, byte, 16).ptr == uri.data() + 3;
        text += is_escape ? static_cast<char>(byte) : uri[0];
        uri.remove_prefix(is_escape ? 3 : 1);
    }
    return text;
}

std::optional<double> to_number(std::string_view word) {
    if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc{}) return std::nullopt;
    const std::string_view rest = word.substr(end - word.data());
    if (rest.empty()) return number;
    // 1.#INF00, -1.#IND00, 1.#QNAN0.
    if (rest.starts_with("#IN") || rest.starts_with("#QNAN")) return std::numeric_limits<double>::quiet_NaN();
    return std::nullopt;
}

double parse_number(std::string_view word) {
    if (const auto number = to_number(word)) return *number;
    if (word.empty()) fail(ErrorKind::input, "a number is missing");
    const bool has_comma = word.find(',') != std::string_view::npos;
    fail(ErrorKind::input, "\"{}\" is not a number{}", utf8_name(word.substr(0, 40)),
         has_comma ? "; write decimals with a point, and part numbers with spaces" : "");
}

double parse_local_number(std::string_view word) {
    if (const auto number = to_number(word)) return *number;
    std::string with_point{word};
    if (const std::size_t comma = word.find(','); comma != std::string_view::npos) with_point[comma] = '.';
    const std::optional<double> number = to_number(with_point);
    return number ? *number : parse_number(word);
}

} // namespace angara::engine
