#pragma once

#include <cstdint>
#include <string_view>

#include "base/error.h"

namespace angara::engine {

inline constexpr std::int64_t max_image_side = 65536;
/// A sky map of 32768 x 16384.
inline constexpr std::int64_t max_image_pixels = std::int64_t{1} << 29;

/// Decoders call this before they allocate, since a header of a few bytes can claim any size.
inline void check_image_size(std::string_view name, std::int64_t width, std::int64_t height) {
    if (width < 1 || height < 1) fail(ErrorKind::input, "{}: the image is empty ({} x {})", name, width, height);
    if (width > max_image_side || height > max_image_side || width * height > max_image_pixels) {
        fail(ErrorKind::input, "{}: {} x {} is past the limit of {} pixels a side and {} in all; scale it down", name,
             width, height, max_image_side, max_image_pixels);
    }
}

} // namespace angara::engine
