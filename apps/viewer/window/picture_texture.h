#pragma once

#include <imgui.h>

#include "angara/display.h"

namespace angara::viewer {

/// A live picture in OpenGL. It lasts as long as the context.
class PictureTexture {
public:
    /// Uploads the picture, unless it is there already. `shown_width` is in pixels.
    ImTextureID of(const DisplayImage& picture, float shown_width);

private:
    unsigned name_ = 0;
    std::optional<DisplayImage> uploaded_;
    bool has_mipmaps_ = false;
};

} // namespace angara::viewer
