// A bitmap's samples as they lie in memory, behind a short header. Archives hold their images so, since no common
// format keeps every kind of bitmap exactly. docs/reference/archive.md has the layout.
#pragma once

#include <string>
#include <string_view>

#include "image/bitmap.h"

namespace angara::engine {

bool is_raw_bitmap(std::string_view bytes);

/// Errors leave the file's name out.
Bitmap decode_raw_bitmap(std::string_view bytes);

std::string encode_raw_bitmap(const Bitmap& bitmap);

} // namespace angara::engine
