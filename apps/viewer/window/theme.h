#pragma once

#include <cmath>

#include <imgui.h>

namespace angara::viewer {

/// Greys without a tint, so that they do not sway the eye about the picture's colours.
namespace colors {
inline constexpr ImU32 canvas = IM_COL32(22, 22, 22, 255), bar = IM_COL32(30, 30, 30, 255),
                       panel = IM_COL32(38, 38, 38, 255), field = IM_COL32(54, 54, 54, 255),
                       text = IM_COL32(226, 226, 226, 255), faint = IM_COL32(146, 146, 146, 255),
                       accent = IM_COL32(52, 108, 178, 255), selection = IM_COL32(255, 170, 60, 255),
                       gauge = IM_COL32(56, 82, 118, 255), error = IM_COL32(140, 44, 44, 255),
                       warning = IM_COL32(122, 90, 26, 255), lamp = IM_COL32(236, 206, 110, 255),
                       camera = IM_COL32(130, 196, 150, 255);
} // namespace colors

/// Sets ImGui's colours, sizes and fonts. `scale` enlarges everything, and `density` is the pixels in one of the
/// window's units.
void apply_theme(float scale, float density);

ImFont* heading_font();

/// A length in lines of text, which is how everything scales.
inline float em(float lines) { return std::round(lines * ImGui::GetFontSize()); }

} // namespace angara::viewer
