#include "import/gltf/uri.h"

#include <algorithm>
#include <cstring>

extern "C" {
#include <b64/cdecode.h>
}

#include "base/text.h"
#include "import/text_encoding.h"

namespace angara::engine::gltf {
namespace {

/// Takes both of RFC 4648's alphabets, with or without padding and line breaks.
std::optional<std::string> base64_decoded(std::string text) {
    text.erase(text.find_last_not_of("= \r\n") + 1);
    std::ranges::replace(text, '-', '+');
    std::ranges::replace(text, '_', '/');
    // libb64 skips any other character in silence.
    if (std::strspn(text.c_str(), "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/ \r\n") <
        text.size())
        return std::nullopt;

    std::string bytes(text.size() / 4 * 3 + 4, '\0');
    base64_decodestate state{};
    base64_init_decodestate(&state);
    std::size_t size = 0;
    constexpr std::size_t block = 1 << 30; // It counts in ints.
    for (std::size_t at = 0; at < text.size(); at += block)
        size +=
            base64_decode_block(&text[at], static_cast<int>(std::min(block, text.size() - at)), &bytes[size], &state);
    bytes.resize(size);
    return bytes;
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
    if (!is_base64) return text;
    std::optional<std::string> bytes = base64_decoded(std::move(text));
    if (!bytes) uri.refuse("the data is not valid base64");
    return bytes;
}

std::string file_name(const Json& uri, const SourceFile& source) {
    std::string written = uri.text(), decoded = percent_decoded(written);
    // Some exporters do not encode the name.
    if (decoded != written && !source.locate(decoded) && source.locate(written)) return written;
    return decoded;
}

} // namespace angara::engine::gltf
