#include "import/obj/polypaint.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"

namespace angara::engine::obj {

std::vector<vec3> read_polypaint(std::string_view text, std::size_t vertex_count, const SourceFile& source) {
    constexpr std::string_view key = "#MRGB";
    constexpr std::size_t width = 8;
    std::string digits;
    for (std::size_t at = text.find(key); at != std::string_view::npos; at = text.find(key, at)) {
        const std::size_t before = at > 0 ? text.find_last_not_of(" \t", at - 1) : std::string_view::npos;
        const std::size_t start = at + key.size();
        at = std::min(text.find_first_of("\r\n", start), text.size());
        if (before != std::string_view::npos && text[before] != '\n' && text[before] != '\r') continue;
        const std::string_view rest = text.substr(start, at - start);
        // ZBrush explains the block in a comment of its own.
        if (trimmed(rest).find_first_not_of("0123456789abcdefABCDEF \t") != std::string_view::npos) continue;
        std::ranges::copy_if(trimmed(rest), std::back_inserter(digits), [](char letter) { return letter > ' '; });
    }
    if (digits.empty()) return {};
    if (digits.size() != width * vertex_count) {
        source.warn(
            fmt::format("its #MRGB lines have {} digits where {} vertices need {}, so their colours are left out",
                        digits.size(), vertex_count, width * vertex_count));
        return {};
    }
    std::vector<vec3> colors(vertex_count);
    for (std::size_t i = 0; i < vertex_count; ++i) {
        std::uint32_t bits = 0;
        std::from_chars(digits.data() + width * i, digits.data() + width * (i + 1), bits, 16);
        colors[i] = vec3{bits >> 16 & 255, bits >> 8 & 255, bits & 255} / 255.0f;
    }
    return colors;
}

} // namespace angara::engine::obj
