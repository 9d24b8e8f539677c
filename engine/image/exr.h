#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <glm/mat3x3.hpp>

#include "image/image.h"

namespace angara::engine {

bool is_exr(std::string_view bytes);

/// A file's values as they are, and what its header says of them.
struct StoredImage {
    Image image;
    /// Nothing where they are in Rec. 709.
    std::optional<glm::dmat3> to_rec709;
    bool is_cube_map = false;
};

/// The first part of the file, with the window counted from the display window's corner. Luminance and chroma become R,
/// G and B. `name` is for errors.
StoredImage decode_stored_exr(std::string_view bytes, const std::string& name);

/// The same, with its colours converted to Rec. 709.
Image decode_exr(std::string_view bytes, const std::string& name);

/// Whether its data window is its display window.
inline bool fills_frame(const Image& image) {
    const Window& data = image.window;
    return data.x == 0 && data.y == 0 && data.width == image.width && data.height == image.height;
}

/// Whether it is an EXR file whose header makes a sky map convert, place or unfold its values. It reads no pixels.
bool header_reinterprets(std::string_view bytes);

/// Throws an input error that lists the valid names.
void check_exr_compression(std::string_view compression);

/// `half`, `compression` and `space` are as in `OutputOptions`.
std::string encode_exr(const Image& image, bool half, std::string_view compression,
                       ColorSpace space = ColorSpace::rec709);

} // namespace angara::engine
