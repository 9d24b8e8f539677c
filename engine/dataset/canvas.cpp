#include "dataset/canvas.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_easy_font.h>
#pragma GCC diagnostic pop

namespace angara::engine {

Canvas::Canvas(const glm::ivec2& size, const vec3& color)
    : bitmap_{"", size.x, size.y, 3, SampleType::uint8, std::vector<std::byte>(std::size_t{3} * size.x * size.y)} {
    fill({0, 0, size.x, size.y}, color);
}

void Canvas::blend(int x, int y, const vec3& color, float opacity) {
    if (x < 0 || y < 0 || x >= bitmap_.width || y >= bitmap_.height) return;
    for (int channel = 0; channel < 3; ++channel) {
        std::byte& sample = bitmap_.samples[3 * (std::size_t{1} * y * bitmap_.width + x) + channel];
        const float value = glm::mix(std::to_integer<int>(sample) * 1.0f, 255 * color[channel], opacity);
        sample = static_cast<std::byte>(std::lrint(std::clamp(value, 0.0f, 255.0f)));
    }
}

void Canvas::fill(const Window& box, const vec3& color, float opacity) {
    for (int y = box.y; y < box.y + box.height; ++y) {
        for (int x = box.x; x < box.x + box.width; ++x) blend(x, y, color, opacity);
    }
}

void Canvas::line(const glm::dvec2& from, const glm::dvec2& to, const vec3& color) {
    // A point near the camera's plane may lie anywhere.
    constexpr double farthest = 1e4;
    if (!(glm::length(from) < farthest && glm::length(to) < farthest)) return;
    const int steps = static_cast<int>(glm::distance(from, to)) + 1;
    for (int step = 0; step <= steps; ++step) {
        const glm::ivec2 at{glm::round(glm::mix(from, to, 1.0 * step / steps))};
        fill({at.x - 1, at.y - 1, 2, 2}, color);
    }
}

void Canvas::label(glm::ivec2 top_left, std::string_view text, const vec3& color, const vec3& plate) {
    constexpr std::size_t most_letters = 40, most_quads_for_a_letter = 16;
    std::string letters;
    for (const char byte : text) {
        const bool continues_a_letter = (byte & 0xc0) == 0x80;
        if (!continues_a_letter && letters.size() < most_letters) letters += byte >= ' ' && byte <= '~' ? byte : '?';
    }
    const int width = stb_easy_font_width(letters.data()) + 3;
    top_left = glm::max(glm::min(top_left, {bitmap_.width - width, bitmap_.height - label_height}), 0);
    fill({top_left.x, top_left.y, width, label_height}, plate);

    // A vertex is x, y, z and a colour.
    std::vector<std::array<vec4, 4>> quads(most_quads_for_a_letter * letters.size());
    quads.resize(stb_easy_font_print(top_left.x + 2, top_left.y + 1, letters.data(), nullptr, quads.data(),
                                     static_cast<int>(std::span{quads}.size_bytes())));
    for (const std::array<vec4, 4>& quad : quads) {
        const glm::ivec2 low{quad[0]}, size{quad[2] - quad[0]};
        fill({low.x, low.y, size.x, size.y}, color);
    }
}

void Canvas::paste(const Bitmap& picture, const Window& place) {
    for (int y = 0; y < std::min(place.height, picture.height); ++y) {
        for (int x = 0; x < std::min(place.width, picture.width); ++x)
            blend(place.x + x, place.y + y, vec3{picture.texel(x, y)});
    }
}

} // namespace angara::engine
