#pragma once

#include <string>

namespace angara::engine {

/// For comparing file names. Changes ASCII letters only, whatever the locale.
inline std::string lower_case(std::string text) {
    for (char& letter : text) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return text;
}

} // namespace angara::engine
