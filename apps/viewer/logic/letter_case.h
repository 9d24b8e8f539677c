#pragma once

#include <algorithm>
#include <cctype>
#include <string>

namespace angara::viewer {

/// For comparing names.
inline std::string lower_case(std::string text) {
    std::ranges::transform(text, text.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return text;
}

} // namespace angara::viewer
