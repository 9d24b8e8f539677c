// What the reader and its OpenImageIO module agree on. Linking OpenImageIO would add some 260 libraries to every start
// of the reader and to the bundle.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "image/bitmap.h"

namespace angara::engine {

/// Failures are thrown as `std::runtime_error`.
struct OiioModule {
    /// Called before an image's memory is allocated. It throws to refuse the size.
    using SizeCheck = void (*)(std::int64_t width, std::int64_t height);

    Bitmap (*decode)(const char* reader, const std::string& path, SizeCheck check);
    Bitmap (*decode_webp)(std::string_view bytes, SizeCheck check);
    std::string (*encode_tiff)(const Bitmap& bitmap);
};

/// The module's `OiioModule`. The number changes with that struct and with `Bitmap`.
inline constexpr const char* oiio_module_symbol = "angara_oiio_module_2";

} // namespace angara::engine
