#include "common/values.h"

#include <charconv>
#include <cmath>
#include <limits>

#include "angara/image.h"

namespace angara::cli {
namespace {

[[noreturn]] void expected(std::string_view what) { refuse("expected {}", what); }

/// Nothing unless the whole text is one number within the range of a float.
template <typename Number>
std::optional<Number> read(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool fits = std::abs(static_cast<double>(value)) <= std::numeric_limits<float>::max();
    if (error != std::errc{} || end != text.data() + text.size() || !fits) return std::nullopt;
    return value;
}

/// Empty unless every item is a number.
template <typename Number>
std::vector<Number> read_list(std::string_view text, char separator = ',') {
    std::vector<Number> values;
    for (const std::string_view item : split(text, separator)) {
        const std::optional<Number> value = read<Number>(item);
        if (!value) return {};
        values.push_back(*value);
    }
    return values;
}

std::optional<Vec3> read_color(std::string_view text, float most) {
    const std::vector<double> values = read_list<double>(text);
    if (values.size() != 3) return std::nullopt;
    for (const double value : values) {
        if (value < 0 || value > most) return std::nullopt;
    }
    return Vec3{static_cast<float>(values[0]), static_cast<float>(values[1]), static_cast<float>(values[2])};
}

std::optional<Vec3> read_hex_color(std::string_view text) {
    if (text.size() != 7 || text[0] != '#') return std::nullopt;
    unsigned bits = 0;
    if (std::from_chars(text.data() + 1, text.data() + 7, bits, 16).ptr != text.data() + 7) return std::nullopt;
    const auto channel = [&](int shift) { return static_cast<float>((bits >> shift) & 255) / 255.0f; };
    return Vec3{channel(16), channel(8), channel(0)};
}

} // namespace

std::int64_t parse_integer(std::string_view text, std::int64_t least, std::int64_t most) {
    const std::optional<std::int64_t> value = read<std::int64_t>(text);
    if (!value || *value < least || *value > most) expected(fmt::format("a whole number from {} to {}", least, most));
    return *value;
}

double parse_number(std::string_view text) {
    const std::optional<double> value = read<double>(text);
    if (!value) expected("a number, such as -1.5");
    return *value;
}

double parse_positive(std::string_view text) {
    const std::optional<double> value = read<double>(text);
    if (!value || static_cast<float>(*value) <= 0) expected("a number above 0, such as 1.5");
    return *value;
}

double parse_not_negative(std::string_view text) {
    const std::optional<double> value = read<double>(text);
    if (!value || *value < 0) expected("0 or a number above it, such as 1.5");
    return *value;
}

double parse_field_of_view(std::string_view text) {
    const std::optional<double> degrees = read<double>(text);
    if (!degrees || *degrees <= 0 || *degrees >= 180) expected("degrees above 0 and below 180");
    return *degrees;
}

Size parse_size(std::string_view text) {
    const std::vector<int> sides = read_list<int>(text, 'x');
    if (sides.size() != 2 || std::min(sides[0], sides[1]) < 1 ||
        std::max(sides[0], sides[1]) > RenderSettings::max_size) {
        expected(fmt::format("a width and a height from 1 to {}, such as 1920x1080", RenderSettings::max_size));
    }
    return {sides[0], sides[1]};
}

Vec2 parse_sensor_size(std::string_view text) {
    const std::vector<double> sides = read_list<double>(text, 'x');
    if (sides.size() != 2 || !(std::min(sides[0], sides[1]) > 0))
        expected("a width and a height in millimetres, such as 23.5x15.6");
    return {static_cast<float>(sides[0]), static_cast<float>(sides[1])};
}

Window parse_window(std::string_view text) {
    const std::vector<int> values = read_list<int>(text);
    if (values.size() != 4 || std::min(values[0], values[1]) < 0 || std::min(values[2], values[3]) < 1) {
        expected("left, top, width and height in pixels, such as 0,0,640,480");
    }
    return {values[0], values[1], values[2], values[3]};
}

FrameRange parse_frames(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ':');
    if (parts.empty() || parts.size() > 3) refuse("expected A, A:B or A:B:STEP");
    FrameRange range;
    range.first = range.last = parse_integer(parts[0], -FrameRange::limit, FrameRange::limit);
    if (parts.size() > 1) range.last = parse_integer(parts[1], range.first, FrameRange::limit);
    if (parts.size() > 2) range.step = parse_integer(parts[2], 1, FrameRange::limit);
    return range;
}

Point parse_point(std::string_view text) {
    const std::vector<double> values = read_list<double>(text);
    if (values.size() != 3) expected("three numbers, such as -1,2.5,3");
    return {values[0], values[1], values[2]};
}

Vec3 parse_display_color(std::string_view text) {
    if (text == "white") return {1, 1, 1};
    if (text == "grey" || text == "gray") return {128 / 255.0f, 128 / 255.0f, 128 / 255.0f};
    if (text == "black") return {0, 0, 0};
    if (const std::optional<Vec3> color = read_hex_color(text)) return *color;
    if (const std::optional<Vec3> color = read_color(text, 1)) return *color;
    expected("white, grey, black, #rrggbb, or r,g,b from 0 to 1");
}

float parse_margin(std::string_view text) {
    const bool in_percent = text.ends_with('%');
    if (in_percent) text.remove_suffix(1);
    const double share = read<double>(text).value_or(-1) / (in_percent ? 100 : 1);
    if (!(share >= 0 && share <= 0.49)) expected("a share of the frame from 0 to 0.49, such as 0.1 or 10%");
    return static_cast<float>(share);
}

decltype(SkyOptions::source) parse_sky(std::string_view text) {
    if (text == "studio") return Studio::general;
    if (text == "product") return Studio::product;
    if (const std::optional<Vec3> color = read_color(text, std::numeric_limits<float>::max())) return *color;
    std::error_code ignored;
    const bool meant_as_color = text.find(',') != std::string_view::npos || read<double>(text);
    if (meant_as_color && !std::filesystem::exists(text, ignored)) {
        expected("a file that exists, or three numbers that are not negative, such as 1,1,1");
    }
    return parse_path(text);
}

std::string parse_tonemap(std::string_view text) {
    check_save_options({.tonemap = std::string{text}});
    return std::string{text};
}

std::uint64_t parse_bytes(std::string_view text) {
    const std::size_t unit = text.empty() ? std::string_view::npos : std::string_view{"KkMmGg"}.find(text.back());
    const int shift = unit == std::string_view::npos ? 0 : 10 * static_cast<int>(unit / 2 + 1);
    if (shift > 0) text.remove_suffix(1);
    const double bytes = std::ldexp(read<double>(text).value_or(-1), shift);
    if (bytes < 0 || bytes > 0x1p62) expected("a number of bytes, such as 500M or 2G");
    return static_cast<std::uint64_t>(bytes);
}

std::filesystem::path parse_path(std::string_view text) {
    if (text.empty()) expected("a path");
    return text;
}

} // namespace angara::cli
