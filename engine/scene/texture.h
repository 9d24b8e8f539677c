#pragma once

#include <memory>

#include <glm/mat3x2.hpp>

#include "angara/material_types.h"
#include "image/bitmap.h"

namespace angara::engine {

/// A bitmap, and how it lies on a surface.
struct Texture {
    std::shared_ptr<const Bitmap> bitmap;
    /// Whether integer RGB samples are sRGB-encoded. Alpha and floats never are.
    bool srgb = false;
    int uv_set = 0;
    /// Applied to (u, v, 1).
    glm::mat3x2 transform{1};
    Wrap wrap_u = Wrap::repeat, wrap_v = Wrap::repeat;
    TextureFilter filter = TextureFilter::linear;
    /// Whether sRGB texels are decoded before the filter blends them, as glTF specifies. Cycles decodes the blend.
    bool decode_first = false;

    bool operator==(const Texture&) const = default;
};

} // namespace angara::engine
