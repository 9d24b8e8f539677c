#include "import/gltf/uri.h"

#include <array>
#include <charconv>

#include "image/letter_case.h"

namespace angara::engine::gltf {
namespace {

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

/// -1 for a character that is no digit. RFC 4648's two alphabets differ in their last two.
constexpr std::array<int, 256> base64_digits = [] {
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int, 256> digits{};
    digits.fill(-1);
    for (int i = 0; i < 64; ++i) digits[alphabet[i]] = i;
    digits['-'] = digits['+'];
    digits['_'] = digits['/'];
    return digits;
}();

/// Decodes in place.
bool decode_base64(std::string& text) {
    text.erase(text.find_last_not_of("= \r\n") + 1);
    std::size_t size = 0;
    unsigned pending = 0, bits = 0;
    for (const char character : text) {
        const int digit = base64_digits[static_cast<unsigned char>(character)];
        if (digit < 0) {
            if (character == ' ' || character == '\r' || character == '\n') continue;
            return false;
        }
        pending = pending << 6 | digit;
        bits += 6;
        if (bits < 8) continue;
        bits -= 8;
        text[size++] = static_cast<char>(pending >> bits);
    }
    text.resize(size);
    return true;
}

} // namespace

std::optional<std::string> embedded_bytes(const Json& uri) {
    std::string text = uri.text();
    if (lower_case(text.substr(0, 5)) != "data:") return std::nullopt;
    const std::size_t comma = text.find(',');
    if (comma == std::string::npos) uri.refuse("the data URI has no comma");
    const bool is_base64 = lower_case(text.substr(0, comma)).ends_with(";base64");
    text.erase(0, comma + 1);
    if (text.find('%') != std::string::npos) text = percent_decoded(text);
    if (is_base64 && !decode_base64(text)) uri.refuse("the data is not valid base64");
    return text;
}

std::string file_name(const Json& uri, const SourceFile& source) {
    std::string written = uri.text(), decoded = percent_decoded(written);
    // Some exporters do not encode the name.
    if (decoded != written && !source.locate(decoded) && source.locate(written)) return written;
    return decoded;
}

} // namespace angara::engine::gltf
