#include "image/shadow_fade.h"

#include <algorithm>

namespace angara::engine {

float faded_shadow(float shadow, int x, int y, const Image& image) {
    // From 1 in the middle to 0 on the outermost pixels. The product of two has round contours.
    const auto inside = [](int position, int size) {
        const float along = size > 1 ? static_cast<float>(position) / static_cast<float>(size - 1) : 0.5f;
        return 4 * along * (1 - along);
    };
    const float depth = inside(image.window.x + x, image.width) * inside(image.window.y + y, image.height);
    const float nearness = std::max(1 - depth / 0.65f, 0.0f);
    shadow = std::max(shadow - nearness * nearness * nearness, 0.0f);
    return shadow * glm::smoothstep(0.0f, 0.04f, shadow);
}

} // namespace angara::engine
