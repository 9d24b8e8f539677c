// The linear colour spaces that files are written in. Angara itself works in the first.
#pragma once

#include <array>
#include <string_view>

namespace angara::engine {

enum class ColorSpace { rec709, acescg, aces2065_1, rec2020, p3_d65 };

inline constexpr std::array<std::string_view, 5> color_space_names{"rec709", "acescg", "aces2065-1", "rec2020",
                                                                   "p3-d65"};

} // namespace angara::engine
