#pragma once

#include <span>
#include <vector>

#include "base/math.h"
#include "import/interchange/budget.h"

namespace angara::engine::interchange {

/// As `triangulate`, for an outline that is followed by those of its holes, which may run either way round. Each of
/// `hole_starts` is where one begins among the corners.
std::vector<uvec3> triangulate_with_holes(std::span<const vec3> corners, std::span<const std::size_t> hole_starts,
                                          Budget& budget);

} // namespace angara::engine::interchange
