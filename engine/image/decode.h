#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "image/bitmap.h"
#include "image/image.h"

namespace angara::engine {

class ReaderPool;

struct DecodedBitmap {
    Bitmap bitmap;
    /// How many texels held a NaN or an infinity. They are now black.
    std::size_t repaired_texels = 0;
};

/// Decodes PNG, JPEG, Radiance HDR, TGA, BMP, GIF, PSD, EXR, PFM, raw bitmaps and the formats of the OpenImageIO
/// module, which it tells apart by content. Throws an input error that starts with `name`.
DecodedBitmap decode_bitmap(std::string_view bytes, const std::string& name);
/// The same for one of many images, which then share the readers that some formats need.
DecodedBitmap decode_bitmap(std::string_view bytes, const std::string& name, ReaderPool& readers);

/// Reads every channel of an EXR or PFM file, values that are not finite included. Throws an input error that names
/// the file.
Image read_image(const std::filesystem::path& path);

} // namespace angara::engine
