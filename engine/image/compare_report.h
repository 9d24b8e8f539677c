// A comparison for people and for scripts.
#pragma once

#include "image/compare.h"

namespace angara::engine {

/// A table of the layers' figures, then each fault, then the verdict.
std::string comparison_text(const Comparison& comparison);

std::string comparison_json(const Comparison& comparison);

/// One HTML file that shows each layer's expected and actual picture and their difference, the failed layers first.
std::string comparison_page(const ImagePair& images, const Comparison& comparison, std::string_view title);

/// EXR and PFM get image minus reference, and 1 where IDs differ. PNG and JPEG show the worst layer in each pixel: grey
/// within its limit, red above and blue below, with failed blocks in yellow. `comparison` must have a layer.
void write_difference(const std::filesystem::path& path, const ImagePair& images, const Comparison& comparison);

} // namespace angara::engine
