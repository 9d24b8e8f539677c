#include "import/obj/map_options.h"

#include <algorithm>
#include <array>
#include <vector>

#include "import/obj/lines.h"
#include "import/text_encoding.h"

namespace angara::engine::obj {
namespace {

struct Option {
    std::string_view name;
    /// The most that it takes. With 0, it takes one word.
    std::size_t numbers;
};

constexpr std::array<Option, 14> known_options{{{"-s", 3},
                                                {"-o", 3},
                                                {"-t", 3},
                                                {"-mm", 2},
                                                {"-bm", 1},
                                                {"-boost", 1},
                                                {"-texres", 0},
                                                {"-clamp", 0},
                                                {"-imfchan", 0},
                                                {"-blendu", 0},
                                                {"-blendv", 0},
                                                {"-cc", 0},
                                                {"-type", 0},
                                                {"-colorspace", 0}}};

/// One with a decimal comma counts, so that it is refused rather than taken for a part of the file's name.
bool starts_with_number(std::string_view text) {
    std::string word{take_word(text)};
    std::replace(word.begin(), word.end(), ',', '.');
    return to_number(word).has_value();
}

void take_arguments(const Option& option, std::string_view& text, MapOptions& map) {
    if (option.numbers == 0) {
        const std::string_view word = take_word(text);
        if (option.name == "-clamp") map.clamp = word == "on";
        if (option.name == "-imfchan" && word.size() == 1) map.channel = word[0];
        return;
    }
    std::vector<float> numbers;
    while (numbers.empty() || (numbers.size() < option.numbers && starts_with_number(text))) {
        numbers.push_back(static_cast<float>(parse_number(take_word(text))));
    }
    const auto second_or = [&](float fallback) { return numbers.size() > 1 ? numbers[1] : fallback; };
    if (option.name == "-s") map.scale = {numbers[0], second_or(1)};
    if (option.name == "-o") map.offset = {numbers[0], second_or(0)};
    if (option.name == "-bm") map.bump_strength = numbers[0];
    if (option.name == "-mm") {
        map.base = numbers[0];
        map.gain = second_or(1);
    }
}

} // namespace

MapOptions parse_map_options(std::string_view text) {
    MapOptions map;
    std::string_view file;
    while (!text.empty()) {
        const std::string_view word = take_word(text);
        if (const auto* option = std::ranges::find(known_options, word, &Option::name); option != known_options.end()) {
            take_arguments(*option, text, map);
        } else {
            file = {file.empty() ? word.data() : file.data(), word.data() + word.size()};
        }
    }
    map.file = file;
    return map;
}

} // namespace angara::engine::obj
