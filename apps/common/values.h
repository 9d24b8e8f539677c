// The values of options. Each function reads the same in every locale, and throws an input error that says what it
// expected.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "angara/sequence.h"
#include "angara/settings.h"
#include "angara/staging.h"
#include "common/text.h"

namespace angara::cli {

/// Both ends of a range are allowed.
std::int64_t parse_integer(std::string_view text, std::int64_t least, std::int64_t most);

/// These are finite, also as floats.
double parse_number(std::string_view text);
double parse_positive(std::string_view text);
double parse_not_negative(std::string_view text);

/// Degrees, between 0 and 180.
double parse_field_of_view(std::string_view text);

struct Size {
    int x = 0, y = 0;
};

/// "WxH".
Size parse_size(std::string_view text);
/// "WxH", in millimetres.
Vec2 parse_sensor_size(std::string_view text);
/// "X,Y,W,H".
Window parse_window(std::string_view text);
/// "A", "A:B" or "A:B:STEP".
FrameRange parse_frames(std::string_view text);
/// "x,y,z".
Point parse_point(std::string_view text);
/// "white", "grey", "black", "#rrggbb" or "r,g,b" from 0 to 1; sRGB-encoded.
Vec3 parse_display_color(std::string_view text);
/// Less than a half, also as "10%".
float parse_margin(std::string_view text);
/// "r,g,b", "studio", "product" or a file's name.
decltype(SkyOptions::source) parse_sky(std::string_view text);
/// The name of a tone mapping.
std::string parse_tonemap(std::string_view text);
/// A number, with K, M or G for powers of 1024.
std::uint64_t parse_bytes(std::string_view text);
/// Anything but an empty text, which is usually a shell variable that was not set.
std::filesystem::path parse_path(std::string_view text);

template <typename Value>
Value parse_choice(std::string_view text, std::initializer_list<std::pair<std::string_view, Value>> choices) {
    std::string names;
    for (const auto& [name, value] : choices) {
        if (name == text) return value;
        names += fmt::format("{}{}", names.empty() ? "" : ", ", name);
    }
    refuse("expected one of {}", names);
}

} // namespace angara::cli
