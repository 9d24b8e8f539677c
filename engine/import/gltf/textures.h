#pragma once

#include <map>

#include "import/bitmap_loader.h"
#include "import/gltf/document.h"

namespace angara::engine::gltf {

/// Starts decoding an image when a material first asks for it.
class Textures {
public:
    Textures(const Document& document, SourceFile& source, BitmapLoader& loader)
        : document_(document), source_(source), loader_(loader) {}

    /// From a material's `textureInfo`. The bitmap is null where the image is missing.
    Texture read(const Json& info, bool srgb);

private:
    std::shared_ptr<const Bitmap> load_image(const Json& reference);

    const Document& document_;
    SourceFile& source_;
    BitmapLoader& loader_;
    std::map<std::size_t, std::shared_ptr<const Bitmap>> images_;
};

} // namespace angara::engine::gltf
