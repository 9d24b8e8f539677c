#pragma once

#include <vector>

#include "image/image.h"

namespace angara::engine {

/// Makes a caught shadow end within the frame, so that a picture on a plain background has no outline on a page of that
/// colour. What the shadow has at the frame's border is spread smoothly over the frame and taken off, as in seamless
/// cloning. So one that ends by itself stays as it is, and one that runs out of the frame grows fainter along its whole
/// length and keeps its shape.
class ShadowFade {
public:
    /// `shadow` and `alpha` are channels of the image, or null. Of a crop, only its own part of the border is known.
    ShadowFade(const Image& image, const float* shadow, const float* alpha);

    /// What is shown of `shadow`, the share of the light that is kept from the ground, at a pixel of the window.
    float shown(float shadow, int x, int y) const;

private:
    /// A stretch of the border, in the frame's pixels.
    struct Stretch {
        vec2 middle;
        float length, shadow;
    };

    float from_border(const vec2& pixel) const;

    glm::ivec2 size_, corner_;
    /// Empty where no shadow reaches the border.
    std::vector<Stretch> border_;
};

} // namespace angara::engine
