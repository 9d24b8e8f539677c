#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "image/bitmap_use.h"
#include "image/image.h"

namespace angara::engine {

class ReaderPool;

struct DecodedBitmap {
    Bitmap bitmap;
    /// How many texels held a NaN or an infinity. They are now black.
    std::size_t repaired_texels = 0;
    /// Where the use was left open and they differ from `bitmap`: what its members of these names are to be.
    std::shared_ptr<Bitmap> as_data, as_light;
    /// Whether `bitmap` is other than an EXR file's data window with straight alpha. Where the use was left open, only
    /// what holds for every use counts.
    bool is_reinterpreted = false;
};

/// For `SourceFile::note_correction`, where a reinterpreted bitmap is used.
inline constexpr const char* reinterpreted_reason = "an EXR map is now read as its header and its alpha say";

/// Decodes PNG, JPEG, Radiance HDR, TGA, BMP, GIF, PSD, EXR, PFM, raw bitmaps and the formats of the OpenImageIO
/// module, which it tells apart by content. Without a `use`, the bitmap is for colours, and comes with its other forms.
/// Throws an input error that starts with `name`.
DecodedBitmap decode_bitmap(std::string_view bytes, const std::string& name,
                            std::optional<BitmapUse> use = BitmapUse::color);
/// The same for one of many images, which then share the readers that some formats need.
DecodedBitmap decode_bitmap(std::string_view bytes, const std::string& name, ReaderPool& readers,
                            std::optional<BitmapUse> use = BitmapUse::color);

/// Reads every channel of an EXR or PFM file, values that are not finite included, with its colours in Rec. 709. Throws
/// an input error that names the file.
Image read_image(const std::filesystem::path& path);

} // namespace angara::engine
