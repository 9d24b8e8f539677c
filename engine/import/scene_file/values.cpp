#include "import/scene_file/values.h"

#include <charconv>

#include <fmt/core.h>

namespace angara::engine::scene_file {

vec3 read_srgb(const Json& json) {
    const std::string text = json.text();
    const char* end = text.data() + text.size();
    unsigned value = 0;
    if (text.size() != 7 || text[0] != '#' || std::from_chars(text.data() + 1, end, value, 16).ptr != end) {
        json.refuse(fmt::format("\"{}\" is no colour; write #rrggbb, a number or a list of three", text));
    }
    const auto channel = [&](unsigned shift) { return static_cast<float>((value >> shift) & 255) / 255; };
    return {channel(16), channel(8), channel(0)};
}

bool is_triple(const Json& json) { return json.is_text() ? json.text().starts_with('#') : !json.is_object(); }

vec3 read_triple(const Json& json, std::optional<vec3> fallback) {
    if (json.is_number()) return vec3{json.number()};
    if (!json.is_text()) return json.vector<vec3>(fallback);
    const vec3 color = read_srgb(json);
    return {srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b)};
}

vec3 read_color(const Json& json, std::optional<vec3> fallback) {
    const vec3 color = read_triple(json, fallback);
    if (max_component(-color) > 0) json.refuse("must not be negative");
    return color;
}

vec2 read_pair(const Json& json, const vec2& fallback) {
    return json.is_number() ? vec2{json.number()} : json.vector<vec2>(fallback);
}

vec2 read_size(const Json& json) {
    const vec2 size = read_pair(json, vec2{1});
    if (size.x <= 0 || size.y <= 0) json.refuse("must be above 0");
    return size;
}

float read_positive(const Json& json, std::optional<float> fallback) {
    const float value = json.number(fallback);
    if (value <= 0) json.refuse("must be above 0");
    return value;
}

double read_positive_real(const Json& json) {
    read_positive(json);
    return json.real();
}

float read_within(const Json& json, float low, float high, float fallback) {
    const float value = json.number(fallback);
    if (value < low || value > high) json.refuse(fmt::format("must lie between {} and {}", low, high));
    return value;
}

float read_not_negative(const Json& json, float fallback) {
    const float value = json.number(fallback);
    if (value < 0) json.refuse("must not be negative");
    return value;
}

std::string read_name(const Json& json, std::string_view fallback) {
    std::string name = json.text(fallback);
    if (json) check_name(json, name);
    return name;
}

void check_name(const Json& place, std::string_view name) {
    constexpr std::size_t longest = 1024;
    if (name.size() > longest) place.refuse(fmt::format("a name may have {} bytes", longest));
}

dmat4 read_matrix(const Json& json) {
    if (json.size() != 3) json.refuse("expected three rows of four numbers");
    dmat4 matrix{1};
    for (int row = 0; row < 3; ++row) {
        const std::vector<double> values = json.element(row).reals(4);
        for (int column = 0; column < 4; ++column) matrix[column][row] = values[column];
    }
    return matrix;
}

std::string read_file_name(const Json& json) {
    constexpr std::string_view controls = "\b\f\n\r\t", letters = "bfnrt";
    std::string name;
    for (const char letter : json.text()) {
        const std::size_t escape = controls.find(letter);
        name += escape == std::string_view::npos ? std::string{letter} : std::string{'\\', letters[escape]};
    }
    return name;
}

std::filesystem::path locate_file(const Json& name, const SourceFile& source) {
    const std::string text = read_file_name(name);
    const auto path = source.locate(text);
    if (!path)
        name.refuse(fmt::format("there is no regular file \"{}\"; paths start at the scene file's folder", text));
    return *path;
}

} // namespace angara::engine::scene_file
