#include "viewer/window/picture_texture.h"

#include <GLFW/glfw3.h>

namespace angara::viewer {

ImTextureID PictureTexture::of(const DisplayImage& picture, float shown_width) {
    // Skipping pixels would make the picture look noisier than it is.
    const bool needs_mipmaps = picture.width() > 2 * shown_width;
    if (picture != uploaded_ || needs_mipmaps != has_mipmaps_) {
        if (name_ == 0) glGenTextures(1, &name_);
        glBindTexture(GL_TEXTURE_2D, name_);
        glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, needs_mipmaps ? GL_TRUE : GL_FALSE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, needs_mipmaps ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, picture.width(), picture.height(), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     picture.pixels().data());
        uploaded_ = picture;
        has_mipmaps_ = needs_mipmaps;
    }
    return reinterpret_cast<ImTextureID>(std::uintptr_t{name_});
}

} // namespace angara::viewer
