#pragma once

#include <string>
#include <string_view>

#include "image/image.h"

namespace angara::engine {

bool is_exr(std::string_view bytes);

/// The first part of the file, with the window counted from the display window's corner. `name` is for errors.
Image decode_exr(std::string_view bytes, const std::string& name);

/// Throws an input error that lists the valid names.
void check_exr_compression(std::string_view compression);

/// `half` and `compression` are as in `OutputOptions`.
std::string encode_exr(const Image& image, bool half, std::string_view compression);

} // namespace angara::engine
