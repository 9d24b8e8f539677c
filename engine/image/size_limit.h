#pragma once

#include <cstdint>
#include <string_view>

#include "base/error.h"

namespace angara::engine {

inline constexpr std::int64_t max_image_side = 65536;
/// A sky map of 32768 x 16384.
inline constexpr std::int64_t max_image_pixels = std::int64_t{1} << 29;

/// Decoders call this before they allocate, since a header of a few bytes can claim any size. `name` starts the
/// message.
inline void check_image_size(std::string_view name, std::int64_t width, std::int64_t height) {
    const std::string_view colon = name.empty() ? "" : ": ";
    if (width < 1 || height < 1) fail(ErrorKind::input, "{}{}the image is empty ({} x {})", name, colon, width, height);
    if (width > max_image_side || height > max_image_side || width * height > max_image_pixels) {
        fail(ErrorKind::input, "{}{}{} x {} is past the limit of {} pixels a side and {} in all; scale it down", name,
             colon, width, height, max_image_side, max_image_pixels);
    }
}

/// For a decoder whose caller names the file.
inline void check_image_size(std::int64_t width, std::int64_t height) { check_image_size("", width, height); }

/// `densest` is the most pixels that the format packs into a byte.
inline void check_file_holds(std::size_t size, std::int64_t width, std::int64_t height, int densest) {
    if (width * height <= densest * static_cast<std::int64_t>(size)) return;
    fail(ErrorKind::input, "the image is cut short: {} bytes cannot hold {} x {} pixels", size, width, height);
}

} // namespace angara::engine
