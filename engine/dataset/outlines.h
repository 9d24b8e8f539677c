#pragma once

#include "base/math.h"
#include "dataset/regions.h"

namespace angara::engine {

/// Corners of pixels, counted from the picture's top left corner.
using Outline = std::vector<glm::ivec2>;

/// Polygons along the edges of the mask's pixels, which together hold exactly those pixels. COCO's polygons cannot have
/// holes, so a cut without width joins each hole to the outside.
std::vector<Outline> find_outlines(const BoxMask& mask);

/// One polygon for all of them, as YOLO needs: bridges without width lead from one to the next.
Outline joined(const std::vector<Outline>& outlines);

} // namespace angara::engine
