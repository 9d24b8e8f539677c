#pragma once

#include <filesystem>

#include "image/bitmap.h"
#include "image/output.h"

namespace angara::engine {

/// A view as an RGB picture of the options' bit depth. Exposure and tone mapping apply to light alone.
Bitmap draw_view(const Image& image, const View& view, const OutputOptions& options);

/// Its first three channels as R, G and B, with their values unchanged; one channel becomes grey.
Image view_as_rgb(const Image& image, const View& view);

/// Its file beside a picture: "shot.depth.png" for "shot.png".
std::filesystem::path view_path(const std::filesystem::path& picture, const View& view);

} // namespace angara::engine
