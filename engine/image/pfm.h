#pragma once

#include <string>
#include <string_view>

#include "image/image.h"

namespace angara::engine {

bool is_pfm(std::string_view bytes);

/// Gives R, G and B, or Y for a grey file. `name` is for errors.
Image decode_pfm(std::string_view bytes, const std::string& name);

/// The image must have R, G and B.
std::string encode_pfm(const Image& image);

} // namespace angara::engine
