#include "image/shadow_fade.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace angara::engine {
namespace {

using glm::ivec2;

/// The mean share of the light that is kept from the ground along a line of the frame's pixels. Those outside the
/// window, and those that the model covers, do not count.
float mean_shadow(const Window& window, const float* shadow, const float* alpha, const vec2& from, const vec2& to) {
    const int steps = 1 + static_cast<int>(glm::distance(from, to));
    float caught = 0, uncovered = 0;
    for (int step = 0; step <= steps; ++step) {
        const ivec2 at = ivec2{glm::round(glm::mix(from, to, 1.0f * step / steps))} - ivec2{window.x, window.y};
        if (at.x < 0 || at.y < 0 || at.x >= window.width || at.y >= window.height) continue;
        const std::size_t index = std::size_t{1} * at.y * window.width + at.x;
        caught += shadow[index];
        uncovered += 1 - alpha[index] + shadow[index];
    }
    return caught > 0 && uncovered > 0 ? std::min(caught / uncovered, 1.0f) : 0;
}

} // namespace

ShadowFade::ShadowFade(const Image& image, const float* shadow, const float* alpha)
    : size_(image.width, image.height), corner_(image.window.x, image.window.y) {
    if (shadow == nullptr || alpha == nullptr) return;
    constexpr int stretches_of_a_side = 16;
    const vec2 last{size_ - 1};
    const std::array<vec2, 5> corners{{{0, 0}, {last.x, 0}, last, {0, last.y}, {0, 0}}};
    for (std::size_t side = 0; side < 4; ++side) {
        const vec2 step = (corners.at(side + 1) - corners.at(side)) / float{stretches_of_a_side};
        for (int i = 0; i < stretches_of_a_side; ++i) {
            const vec2 from = corners.at(side) + static_cast<float>(i) * step;
            border_.push_back({from + 0.5f * step, std::max(glm::length(step), 0.1f),
                               mean_shadow(image.window, shadow, alpha, from, from + step)});
        }
    }
    // Each takes the most of its neighbours, so that the edge of a hard shadow is covered too.
    const std::vector<Stretch> own = border_;
    for (std::size_t i = 0; i < own.size(); ++i) {
        border_[i].shadow =
            std::max({own[(i + own.size() - 1) % own.size()].shadow, own[i].shadow, own[(i + 1) % own.size()].shadow});
    }
    if (std::ranges::all_of(own, [](const Stretch& stretch) { return stretch.shadow == 0; })) border_.clear();
}

/// Shepard's interpolation.
float ShadowFade::from_border(const vec2& pixel) const {
    float sum = 0, weights = 0;
    for (const Stretch& stretch : border_) {
        const vec2 between = pixel - stretch.middle;
        const float square = glm::dot(between, between) + 0.25f * stretch.length * stretch.length;
        const float weight = stretch.length / (square * std::sqrt(square));
        sum += weight * stretch.shadow;
        weights += weight;
    }
    return sum / weights;
}

float ShadowFade::shown(float shadow, int x, int y) const {
    if (!border_.empty()) {
        const ivec2 pixel = corner_ + ivec2{x, y}, inside = glm::min(pixel, size_ - 1 - pixel);
        // A little more than the border has, so that the shadow ends along a contour of its own before it.
        shadow = std::max(shadow - 1.15f * from_border(pixel), 0.0f);
        // Only noise is left this near.
        const float rim = 0.03f * static_cast<float>(std::min(size_.x, size_.y));
        shadow *= glm::smoothstep(0.0f, rim, static_cast<float>(std::min(inside.x, inside.y)));
    }
    return shadow * glm::smoothstep(0.0f, 0.04f, shadow);
}

} // namespace angara::engine
